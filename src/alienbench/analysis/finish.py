"""What is derived from the journals at the end of every run."""

import json
from collections import Counter

from alienbench.core.files import write_text
from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer
from alienbench.runs.folder import RunFolder


def finish_run(folder: RunFolder) -> str:
    """Write `summary.json`. Gives the text for the terminal."""
    rows = []
    for journal in folder.journals():
        header = journal.header
        answers = [event for event in journal.events() if isinstance(event, Answer)]
        asked = Counter(answer.question.milestone for answer in answers)
        right = Counter(a.question.milestone for a in answers if a.outcome is Outcome.CORRECT)
        due = len(header.tasks) * header.settings.answers
        curve = [100 * right[m] / due if asked[m] == due else None for m in header.milestones]
        row = header.model_dump(include={"world", "agent", "arm", "index"})
        rows.append(row | {"complete": None not in curve, "milestones": curve})
    write_text(folder.path / "summary.json", json.dumps({"trajectories": rows}, indent=2))
    return "\n".join(" ".join(map(str, row.values())) for row in rows)
