"""What is scored, pooled and paired, with agents whose scores are known."""

import json
from itertools import count
from statistics import stdev

import pytest
from support.common import world_named
from support.scripted_agents import answering, knowing, run

from alienbench.agents.agent import ProviderError
from alienbench.agents.builtin import agent_named
from alienbench.analysis.report import page
from alienbench.analysis.report.finish import finish_run
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.errors import InputError
from alienbench.core.wording import fenced
from alienbench.core.world import Outcome
from alienbench.protocol.messages import Stop, Turn, Usage
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.loading import save_world

pytestmark = pytest.mark.usefixtures("remembered_worlds")

CODE, ONE, TWO = "aliencode:1", "alienlogic:1", "alienlogic:2"
ONE_EXAM = Settings(rounds=0, answers=1, rule_reports=False)


def quick(path, worlds, *agents, **study):
    return run(path, worlds, *agents, **{"trajectories": 1, "settings": ONE_EXAM} | study)


def scores(*folders):
    return analyse(read_runs(folders), scores_only=True)


def stored(folder):
    return json.loads((folder.path / "summary.json").read_text(encoding="utf-8"))


def test_the_end_of_a_run_with_no_built_in_agent(tmp_path):
    settings = Settings(rounds=1, probes=1, answers=1)
    folder = quick(tmp_path, [ONE], knowing("model", {ONE: 10}), settings=settings)
    text, summary = finish_run(folder).text, stored(folder)
    assert (summary["format"], summary["version"]) == ("alienbench-summary", 1)
    [row], [group] = summary["trajectories"], summary["groups"]
    assert row["milestones"] == [100 * 10 / 70] * 2
    assert (row["complete"], row["flags"]) == (True, ["no_probe_ran"])
    assert row["tally"]["outcomes"]["no_answer"] == 120
    assert group["mean"]["interval"] is None
    # One probe does not take the scientist to 100, and the ceiling must say so.
    scientist = quick(tmp_path / "s", [ONE], agent_named("scientist"), settings=settings)
    ceiling = scores(scientist).summary.trajectories[0].milestones[-1]
    assert group["baselines"]["ceiling"] == ceiling < 100
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    for shown in (text, html):
        assert "declining 35.7" in shown
        assert f"ceiling: {ceiling:.1f}" in shown
        assert "unprovable" in shown


def test_a_page_that_fails_does_not_lose_the_summary(tmp_path, monkeypatch):
    folder = quick(tmp_path, [ONE], knowing("model", {ONE: 7}))
    (tmp_path / "report.html").write_text("stale", encoding="utf-8")
    monkeypatch.setattr(page, "as_page", lambda results: 1 / 0)
    assert "report.html was not written: ZeroDivisionError" in finish_run(folder).text
    assert stored(folder)["trajectories"][0]["milestones"] == [10]
    assert not (tmp_path / "report.html").exists()


def test_a_missing_answer_is_never_scored(tmp_path):
    def reply(world, place, _):
        if world.name == TWO and place == 5:
            raise ProviderError("rejected")
        return Turn(text=fenced(world.tasks[place].reference))

    results = scores(quick(tmp_path, [ONE, TWO], answering("model", reply)))
    whole, holed = results.summary.trajectories
    assert (whole.milestones, holed.milestones, holed.complete) == ((100,), (None,), False)
    assert (holed.answers_given, holed.answers_due, holed.tally.faults) == ((69,), 70, 1)
    [group] = results.summary.groups
    assert (group.scored, group.planned, group.mean.worlds) == (1, 2, 1)
    text = " ".join(as_text(results, full=True).split())
    assert "(69/70)" in text
    assert "1 of 2 trajectories are unfinished, and 1 of 140 answers are missing" in text


def test_a_run_that_never_began_has_a_report(tmp_path):
    folder = quick(tmp_path, [CODE], knowing("model", {CODE: 7}), settings=Settings(tasks=2))
    for journal in folder.journals():
        journal.create(journal.path, journal.header)
    assert "30 of 30 answers and 5 of 5 rule reports" in " ".join(finish_run(folder).text.split())
    assert stored(folder)["groups"][0]["mean"] is None
    assert "has no score" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_world_with_no_catalog_has_no_diagnosis(tmp_path, monkeypatch):
    for method in ("findings", "rule_report"):
        monkeypatch.setattr(type(world_named(ONE)), method, lambda *_: None)
    settings = Settings(rounds=1, answers=1, tasks=4)
    folder = quick(tmp_path, [ONE], agent_named("scientist"), settings=settings)
    finish_run(folder)
    [group] = stored(folder)["groups"]
    assert group["complete"]
    assert group["losses"] is group["probe_bits"] is group["stages"]["pinned"] is None
    assert ">not available<" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_noise_outcomes_and_cost(tmp_path):
    calls = count()

    def reply(world, place, _):
        done = next(calls)
        usage = Usage(input_tokens=10, cached_tokens=4, output_tokens=2, cost=0.5)
        stop = Stop.FINISHED if done < 77 else Stop.CUT_OFF
        return Turn(text=fenced(world.tasks[place].reference), stop=stop, usage=usage)

    settings = ONE_EXAM.model_copy(update={"answers": 2})
    folder = quick(tmp_path, [ONE], answering("model", reply), settings=settings)
    [row] = scores(folder).summary.trajectories
    assert (row.milestones, row.noise) == ((55,), (pytest.approx(stdev([100, 10])),))
    assert row.tally.outcomes[Outcome.CUT_OFF] == 63
    assert (row.tally.calls, row.tally.cached_tokens, row.tally.cost) == (140, 560, 70)


def test_an_unknown_price_is_not_zero(tmp_path):
    agent = answering("model", lambda *_: Turn(usage=Usage(input_tokens=10)))
    results = scores(quick(tmp_path, [ONE], agent))
    assert results.summary.groups[0].tally.cost is None
    assert "unknown" in as_text(results, full=False)


def test_kinds_stay_apart_and_runs_in_other_worlds_are_pooled(tmp_path):
    agent = knowing("model", {CODE: 70, ONE: 7, TWO: 21})
    first, second = quick(tmp_path / "a", [CODE, ONE], agent), quick(tmp_path / "b", [TWO], agent)
    code, logic = scores(first, second, first).summary.groups
    assert (code.mean.mean, code.mean.interval) == (100, None)
    assert (logic.mean.mean, logic.mean.trajectories, logic.mean.interval.over) == (20, 2, "worlds")


def test_runs_in_the_same_worlds_are_paired(tmp_path):
    first = quick(tmp_path / "a" / "run", [ONE, TWO], knowing("model", {ONE: 14, TWO: 70}))
    second = quick(tmp_path / "b" / "run", [ONE], knowing("model", {ONE: 7}), trajectories=2)
    [found] = scores(first, second).summary.comparisons
    assert (found.between, found.first) == ("runs", "model [run a/run]")
    assert (found.difference.mean, found.worlds_left_out) == (10, 1)
    assert found.best_difference is None  # Best@1 against Best@2


def test_a_namesake_with_other_settings_is_another_system(tmp_path):
    first = quick(tmp_path / "a", [ONE], knowing("model", {ONE: 7}, effort="low", tools="native"))
    second = quick(tmp_path / "b", [TWO], knowing("model", {TWO: 7}, effort="high", tools="native"))
    summary = scores(first, second).summary
    assert [g.label for g in summary.groups] == ['model [effort="high"]', 'model [effort="low"]']
    assert "different settings" in summary.warnings[0]


def test_different_task_subsets_are_neither_pooled_nor_paired(tmp_path):
    agent, subset = knowing("model", {ONE: 7}), ONE_EXAM.model_copy(update={"tasks": 10})
    runs = quick(tmp_path / "a", [ONE], agent), quick(tmp_path / "b", [ONE], agent, settings=subset)
    summary = scores(*runs).summary
    assert [g.label for g in summary.groups] == ["model [tasks=10]", "model [tasks=unset]"]
    [found] = summary.comparisons
    assert (found.difference, found.not_paired_because) == (None, "their tasks differ")


def test_worlds_that_share_only_a_name_are_not_paired(tmp_path):
    twin = RunFolder(tmp_path / "b")
    world = type(world_named(TWO)).model_validate(world_named(TWO).content() | {"name": ONE})
    save_world(world, twin.world_path(ONE))
    first = quick(tmp_path / "a", [ONE], knowing("this", {ONE: 7}))
    summary = scores(first, quick(twin.path, [ONE], knowing("that", {ONE: 7}))).summary
    assert summary.comparisons[0].difference is None
    assert "different fingerprints" in summary.warnings[0]


@pytest.mark.parametrize(
    ("replay", "pairing", "gap"),
    [("each", "by trajectory", -10), ("best", "against the best", -20)],
)
def test_replay_is_compared_with_its_source(tmp_path, replay, pairing, gap):
    settings = Settings(rounds=1, answers=1, milestones=(1,), rule_reports=False)
    arms = [Arm.AUTONOMOUS, Arm.REPLAY]
    for arm, solved in zip(arms, ([14, 28, 21], [7, 21, 14]), strict=True):
        for index, tasks in enumerate(solved):  # a resume adds each trajectory
            study = {"arms": [arm], "trajectories": index + 1, "replay": replay}
            quick(tmp_path, [ONE], knowing("model", {ONE: tasks}), settings=settings, **study)
    [found] = scores(RunFolder(tmp_path)).summary.comparisons
    assert (found.pairing, found.difference.mean) == (pairing, pytest.approx(gap))
    # Pair by pair, the gap is always the same; a Best@n gets no interval.
    interval = found.difference.interval
    assert interval is None if replay == "best" else not interval.has_width


def test_ranks_and_their_correlation_leave_out_built_in_agents(tmp_path):
    solved = {"a": (30, 30), "b": (20, 10), "c": (10, 20)}
    agents = [knowing(name, {CODE: code, ONE: logic}) for name, (code, logic) in solved.items()]
    summary = scores(quick(tmp_path, [CODE, ONE], *agents, agent_named("trusting"))).summary
    assert [[s.label for s in r.standings] for r in summary.rankings] == [[*"abc"], [*"acb"]]
    [found] = summary.rank_correlations
    assert (found.agents, found.by_mean) == (3, pytest.approx(0.5))


def test_long_names_and_many_milestones_fit_in_80_columns(tmp_path):
    name = "openrouter:some-laboratory/a-very-long-model-name-2026-12-25-instruct"
    agents = knowing(name, {ONE: 70}), knowing("other", {ONE: 7})
    settings = Settings(rounds=12, answers=1, tasks=2, rule_reports=False)
    text = as_text(scores(quick(tmp_path, [ONE], *agents, settings=settings)), full=True)
    assert max(map(len, text.splitlines())) <= 80
    assert {name, "M0", "M12"} <= set(text.split())


def test_an_answer_to_no_question_is_a_damaged_journal(tmp_path):
    folder = quick(tmp_path, [ONE], knowing("model", {ONE: 7}))
    path = folder.journals()[0].path
    path.write_bytes(path.read_bytes().replace(b'"task":"t01"', b'"task":"t99"'))
    with pytest.raises(InputError, match="damaged journal"):
        read_runs([folder])
