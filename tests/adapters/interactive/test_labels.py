"""Reports keep a session apart from the standard protocol, even under one name and one budget."""

import csv

import pytest
from typer.testing import CliRunner

from alienbench.adapters.interactive.session import SessionOptions, open_session
from alienbench.analysis.report.answers_csv import write_answers
from alienbench.analysis.report.page import as_page
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.cli import app
from alienbench.runs.storage.folder import RunFolder

pytestmark = pytest.mark.usefixtures("quick_runs")

WORLD = "alienlogic:demo"
LIKE_A_SESSION = "--rounds 1 --milestones 1 --answers 1 --no-rule-reports --trajectories 1"


def test_protocols_are_labelled_and_never_pooled_paired_or_ranked(tmp_path):
    sessions = [("a", "trusting", "mcp"), ("b", "rival", "mcp"), ("c", "rival", "terminal")]
    for folder, name, protocol in sessions:
        options = SessionOptions(WORLD, name, tmp_path / folder, rounds=1)
        with open_session(options, protocol, "you say so") as session:
            session.end_round(1)
            session.finish(leave_unanswered=True)
    command = ["run", "--world", WORLD, "--agent", "trusting", "--out", str(tmp_path / "d")]
    assert CliRunner().invoke(app, [*command, *LIKE_A_SESSION.split()]).exit_code == 0

    results = analyse(read_runs([RunFolder(tmp_path / name) for name in "abcd"]), scores_only=True)
    summary = results.summary
    assert len({row.settings for row in summary.trajectories}) == 1
    assert {g.label: (g.protocol, g.built_in, g.tally.cost) for g in summary.groups} == {
        "trusting": ("standard", True, 0),
        "trusting [protocol=mcp]": ("mcp", False, None),
        "rival [protocol=mcp]": ("mcp", False, None),
        "rival [protocol=terminal]": ("terminal", False, None),
    }
    served = {"trusting [protocol=mcp]", "rival [protocol=mcp]"}
    assert [{c.first, c.second} for c in summary.comparisons if c.difference] == [served]
    assert {c.not_paired_because for c in summary.comparisons} == {None, "their protocols differ"}
    assert [{s.label for s in ranking.standings} for ranking in summary.rankings] == [served]
    for shown in (as_text(results, full=False), as_page(results)):
        assert "rival [protocol=terminal]" in shown
        assert "Not the standard protocol" in shown
    write_answers(results, tmp_path / "answers.csv")
    with (tmp_path / "answers.csv").open(encoding="utf-8", newline="") as file:
        rows = {(row["run"], row["protocol"]) for row in csv.DictReader(file)}
    assert rows == {("a", "mcp"), ("b", "mcp"), ("c", "terminal"), ("d", "standard")}
