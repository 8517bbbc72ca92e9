"""Running a study: its plan, its folder and journals, and the scheduling of calls."""
