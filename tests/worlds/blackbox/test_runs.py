import asyncio
import json
import subprocess
from collections import Counter

import pytest
from support.blackbox import (
    CHANGED,
    INPUTS,
    SMALL,
    Prober,
    carry_out,
    plan_of,
    recipe,
    results_of,
    script,
    spec,
    write_files,
)

from alienbench import InputError, load_world
from alienbench.agents.builtin import agent_named
from alienbench.analysis.report.answers_csv import write_answers
from alienbench.analysis.report.page import as_page
from alienbench.analysis.scoring.regrading import regrade
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.planning.estimate import _left_of
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import Journal
from alienbench.worlds.loading import load_for_trajectories


def exams_of(world, probes, settings=SMALL):
    episode = Episode(world, settings)
    while episode.exploring:
        episode.record(episode.step() or asyncio.run(Prober(probes).respond(episode.conversation)))
    return [[episode.tasks[q.task] for q in episode.questions(m)] for m in episode.milestones]


def test_exams_are_ten_fresh_balanced_tasks_that_were_never_probed(tmp_path):
    lines = [f"{word} {n}" for word in ("odd", "even") for n in range(60)]
    world, settings = load_world(recipe(tmp_path, lines)), Settings(answers=1)
    planned = exams_of(world, [], settings)
    probed = [planned[1][0], planned[4][0], planned[4][1]]
    exams = exams_of(world, [f"{task.input}\n" for task in probed], settings)
    asked = {task for exam in exams for task in exam}
    assert len(asked) == 50
    assert {task for exam in planned for task in exam} - asked == set(probed)
    assert all(Counter(t.family for t in exam) == {"differs": 5, "agrees": 5} for exam in exams)
    assert not {task.input for task in asked} & set(world.fixed_probes(48))


def test_two_programs_of_one_name_are_not_pooled(tmp_path):
    folders = []
    for place in ("one", "other"):
        path = recipe(tmp_path / place)
        path.with_name("spec.md").write_text(f"The manual of the {place}.", encoding="utf-8")
        carry_out(plan_of(path, tmp_path / place / "run"))
        folders.append(RunFolder(tmp_path / place / "run"))
    groups = json.loads(analyse(read_runs(folders)).summary.as_json())["groups"]
    assert len({group["kind"] for group in groups}) == 2


def test_the_least_number_of_inputs_outlasts_an_agent_that_probes_only_tasks(tmp_path):
    world = load_world(recipe(tmp_path, INPUTS[:10], command=["cat"]))
    probed = [task.input for exam in exams_of(world, [])[1:] for task in exam]
    asked = [task.input for exam in exams_of(world, probed) for task in exam]
    assert len(set(asked)) == 6
    assert not set(asked) & set(probed)


def test_an_exam_that_lost_its_balance_is_flagged(tmp_path):
    path = recipe(tmp_path)
    settings = Settings(rounds=1, probes=10, answers=1, tasks=2)
    carry_out(plan_of(path, tmp_path / "run", [spec(Prober(INPUTS[:10]))], settings=settings))
    assert results_of(tmp_path / "run").summary.trajectories[0].flags == ("unbalanced_exam",)


def test_fixed_probes_are_blind_to_the_change(tmp_path):
    first = load_world(recipe(tmp_path / "a"))
    second = load_world(recipe(tmp_path / "b", command=["sed", "s/1/2/"], documented=["cat"]))
    assert first.fixed_probes(8) == second.fixed_probes(8)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (INPUTS[:9], "10 inputs are needed .* 9 can be used"),
        (INPUTS[:10], "3 inputs on which the command agrees .* there are 0"),
    ],
)
def test_too_few_inputs_says_how_many(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        plan_of(recipe(tmp_path, lines), tmp_path / "run")


def test_each_trajectory_has_its_seed_and_all_arms_pair(tmp_path):
    keys = {"command": ["sed", "s/odd/ODD/;s/^?$/seed {seed}/"], "reveal": ["echo", "It shouts."]}
    path, out = recipe(tmp_path, seed=7001, **CHANGED | keys), tmp_path / "run"
    agents = [spec(Prober(["?"])), agent_named("trusting")]
    plan = plan_of(path, out, agents, arms=list(Arm), trajectories=2, replay="best")
    carry_out(plan)
    summary = results_of(out).summary
    assert summary.complete
    assert len(summary.trajectories) == 2 * 7 * 2
    for row in summary.trajectories:
        assert row.world == f"blackbox-tool:{7001 + row.index}"
        assert set(row.milestones) == {100 if row.agent == "prober" else 50}
        assert set(row.families["agrees"]) == {100}
    assert all(c.difference.worlds == 2 for c in summary.comparisons)
    assert "seed 7002" in plan.trajectories[1].path.read_text(encoding="utf-8")
    assert not any(
        "700" in p.header.briefing or "sed" in p.header.briefing.split() for p in plan.trajectories
    )


def test_what_a_world_lacks_is_refused_or_left_out_aloud(tmp_path):
    path, out = recipe(tmp_path, command=CHANGED["command"]), tmp_path / "run"
    with pytest.raises(InputError, match="the scientist needs a catalog"):
        plan_of(path, out, [agent_named("scientist")])
    with pytest.raises(InputError, match="open-book arm tells the rules"):
        plan_of(path, out, arms=[Arm.AUTONOMOUS, Arm.OPEN_BOOK])
    agents = [agent_named("scientist"), agent_named("trusting")]
    said, _ = carry_out(plan_of(path, out, agents, arms=list(Arm)))
    assert sum(line.startswith("left out") for line in said) == 3
    groups = results_of(out).summary.groups
    assert len(groups) == 5
    end = final_exam(load_world(path), SMALL)
    echoed = sum("odd" not in task.input for task in end)
    assert "trusting" not in groups[0].baselines.floors
    assert groups[0].baselines.floors["echoing the input"] == 100 * echoed / len(end)


def test_a_resume_asks_the_same_tasks_and_a_report_runs_nothing(tmp_path, monkeypatch):
    path, out = recipe(tmp_path), tmp_path / "run"
    end = final_exam(load_world(path), SMALL)
    agents = [spec(Prober([task.input for task in end]))]
    plan = plan_of(path, out, agents)
    carry_out(plan)
    journal = plan.trajectories[0].path

    def questions():
        return Counter(e.question for e in Journal.open(journal).events() if isinstance(e, Answer))

    whole, lines = questions(), journal.read_bytes().splitlines(keepends=True)
    assert not _left_of(plan.trajectories[0]).asked
    assert not {task.id for task in end} & {question.task for question in whole}
    for kept in (1, len(lines) // 2, len(lines) - 1):
        journal.write_bytes(b"".join(lines[:kept]))
        assert not results_of(out).summary.complete
        carry_out(plan)
        assert questions() == whole

    monkeypatch.setattr(subprocess.Popen, "__init__", _never(subprocess.Popen.__init__))
    results = results_of(out)
    assert results.summary.trajectories[0].milestones == (100, 100, 100)
    assert "ceiling: not available" in as_page(results)
    write_answers(results, tmp_path / "answers.csv")
    assert str(regrade(RunFolder(out), tmp_path / "again")).startswith("6 answers: 0 changed")


def _never(start):
    """Other programs may run, such as those that a library starts."""

    def checked(process, words, *rest, **options):
        assert words[0] not in ("sed", "cat")
        start(process, words, *rest, **options)

    return checked


def test_a_resume_allows_a_moved_folder_and_refuses_a_changed_command(tmp_path, monkeypatch):
    path, out = recipe(tmp_path / "here", command=["sed", "-f", "rule"]), tmp_path / "run"
    path.with_name("rule").write_text("s/odd/ODD/", encoding="utf-8")
    carry_out(plan_of(path, out))
    moved = path.parent.rename(tmp_path / "there")
    assert carry_out(plan_of(moved / path.name, out))[1].resumed == 6
    moved.rename(path.parent)
    path.with_name("rule").write_text("s/odd/even/", encoding="utf-8")
    with pytest.raises(InputError, match="what its command does"):
        plan_of(path, out)
    monkeypatch.setenv("ALIENBENCH_TRUST_COMMANDS", "1")
    with pytest.raises(InputError, match="no longer behaves as it was stored"):
        load_for_trajectories(str(next((out / "worlds").iterdir())), 1)


def test_a_command_that_vanishes_stops_the_run_and_costs_no_probe(tmp_path):
    write_files(tmp_path / "tool", rule="s/odd/ODD/")
    plan = plan_of(recipe(tmp_path / "tool", command=["sed", "-f", "rule"]), tmp_path / "run")
    (tmp_path / "tool").rename(tmp_path / "gone")
    progress = carry_out(plan)[1]
    assert "cannot copy rule" in progress.stopped_by
    assert progress.probes == 0


def test_calls_go_on_during_a_slow_probe_and_its_fault_is_reported(tmp_path):
    waits = f"touch {tmp_path}/began; until [ -e {tmp_path}/go ]; do sleep 0.01; done"
    slow = f"read x; echo is $x; [ $x = slow ] || exit 0; {waits}; kill $$"
    path = recipe(tmp_path, "0123456789", command=script(slow))

    class Releasing(Prober):
        async def respond(self, conversation):
            while conversation.closed_book and not (tmp_path / "began").exists():
                await asyncio.sleep(0.01)
            if conversation.closed_book:
                (tmp_path / "go").touch()
            return await super().respond(conversation)

    said, _ = carry_out(plan_of(path, tmp_path / "run", [spec(Releasing(["slow"]))]))
    assert "crashed with signal SIGTERM" in said[-1]
