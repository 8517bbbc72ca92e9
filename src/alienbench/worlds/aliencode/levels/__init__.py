"""The levels and splits: what each draws on, and the manual that it shows."""
