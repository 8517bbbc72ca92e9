"""What the tests of the training adapters share."""

import json

from support.common import alienbench


def scientist_run(name, budget, out):
    """Run the scientist. Return the world's file, and the probes, floor and score of the report."""
    options = [word for key, value in budget.items() for word in (f"--{key}", value)]
    options += ["--answers", 1, "--trajectories", 1, "--milestones", 0, "--no-rule-reports"]
    alienbench("run", "--world", name, "--agent", "scientist", *options, "--out", out)
    summary = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    [row], [group], [file] = summary["trajectories"], summary["groups"], (out / "worlds").iterdir()
    unprobed, *_, score = row["milestones"]
    assert unprobed < score < 100
    floor = max(group["baselines"]["floors"].values())
    return file, {"probes": row["tally"]["probes"], "floor": floor / 100, "score": score / 100}
