"""A score is marked where many answers could not be judged, and the token caps are shown."""

import json

import pytest
from support.scripted_agents import answering, knowing, run

from alienbench.agents.builtin import agent_named
from alienbench.analysis.report import figures
from alienbench.analysis.report.page import as_page
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.wording import fenced
from alienbench.protocol.messages import Prompt, Stop, Turn, Usage
from alienbench.protocol.settings import Arm, Settings

WORLD = "aliencode:demo"  # of 20 tasks, so one is 5%


def failing(tasks, stop=Stop.CUT_OFF, milestones=range(9)):
    """Return an agent that is right, but for so many tasks at some milestones."""

    def reply(world, place, conversation):
        rounds = sum(isinstance(m, Prompt) and m.role == "round" for m in conversation.messages)
        usage = Usage(max_tokens=9000 - 1000 * rounds)
        if place < tasks and rounds in milestones:
            return Turn(stop=stop, usage=usage)
        return Turn(text=fenced(world.tasks[place].reference), usage=usage)

    return answering("m", reply)


def results_of(path, *agents, rounds=1, **study):
    settings = Settings(rounds=rounds, answers=1, rule_reports=False)
    folder = run(path, [WORLD], *agents, trajectories=1, settings=settings, **study)
    return analyse(read_runs([folder]), scores_only=True)


def text_of(results):
    return " ".join(as_text(results, full=True).split())


@pytest.mark.parametrize(
    ("stop", "remedy"),
    [
        (Stop.CUT_OFF, "--max-tokens"),
        (Stop.CONTEXT_OVERFLOW, "context window"),
        (Stop.REFUSED, "content filter"),
        (Stop.OUT_OF_TIME, "--deadline"),
        (Stop.ONLY_REASONING, "--reasoning-parser"),
        (Stop.FINISHED, "the form that the task asks for"),
    ],
)
def test_each_cause_has_its_remedy(stop, remedy, tmp_path):
    results = results_of(tmp_path, failing(2, stop))
    [group] = json.loads(results.summary.as_json())["groups"]
    mark = group["marks"][-1]
    cause = "no_answer" if stop is Stop.FINISHED else stop.value
    assert (group["marked"], mark["percent"], mark["causes"]) == (True, 10, {cause: 4})
    assert remedy in mark["remedies"][0]
    assert remedy in text_of(results)


def test_five_percent_and_a_built_in_agent_are_not_marked(tmp_path):
    results = results_of(tmp_path, failing(1), agent_named("declining"))
    assert [group.marks for group in results.summary.groups] == [(), ()]
    assert "*" not in text_of(results)


@pytest.mark.parametrize(
    ("tasks", "milestone", "places", "end_point"),
    [(2, 4, [4], True), (2, 0, [0], False), (6, 0, [0, None], True)],
)
def test_each_exam_is_judged_by_itself_and_all_together(
    tasks, milestone, places, end_point, tmp_path
):
    results = results_of(tmp_path, failing(tasks, milestones=[milestone]), rounds=4)
    for scored in (*results.summary.groups, *results.summary.trajectories):
        assert ([mark.milestone for mark in scored.marks], scored.marked) == (places, end_point)
    assert f"M{milestone}*" in text_of(results)


def test_the_mark_goes_wherever_the_score_does(tmp_path):
    agents, arms = (failing(2), knowing("whole", {WORLD: 20})), [Arm.AUTONOMOUS, Arm.DIRECT]
    results = results_of(tmp_path, *agents, arms=arms)
    summary = results.summary
    assert [c.marked for c in summary.comparisons] == ["m" in c.first for c in summary.comparisons]
    assert {(s.label, s.marked) for s in summary.rankings[0].standings} == {
        ("m", True),
        ("whole", False),
    }
    tables = as_text(results, full=True).split("\n\n")
    for title in ("End points, ", "End points by task", "Paired", "Ranks", "Progress"):
        table = next(table for table in tables if table.startswith(title))
        assert "autonomous*" in table or " m* " in table
        assert "could not be judged" in " ".join(table.split())
    assert "whole leads m* by 10.0 points" in as_page(results)
    panels = [panel.render("svg").decode() for panel in figures.panels(results)]
    assert ["max-tokens" in panel for panel in panels] == [True, True]


def test_the_least_and_the_most_token_cap(tmp_path):
    results = results_of(tmp_path, failing(0), agent_named("trusting"), rounds=2)
    summary = json.loads(results.summary.as_json())
    for rows in (summary["trajectories"], summary["groups"]):
        assert [row["max_tokens"] for row in rows] == [{"least": 7000, "most": 9000}, None]
    assert "7,000 to 9,000 tokens" in as_page(results)
