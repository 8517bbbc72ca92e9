"""The environment as TRL calls it, without TRL. `test_trainer.py` has the real trainer."""

import inspect
import pickle
import re

import pytest
from support.blackbox import recipe
from support.common import CASES, world_named
from support.training import scientist_run

from alienbench import Curriculum, InputError, load_world
from alienbench.adapters.trl import environment_factory
from alienbench.worlds.kinds import kind_named

pytestmark = pytest.mark.usefixtures("quick_runs")

CODE, LOGIC = (CASES / "stored" / f"{kind}-demo.json" for kind in ("aliencode", "alienlogic"))
WORLD = load_world(CODE)


def started(world=CODE, **budget):
    environment = environment_factory(world, **{"rounds": 1, "probes": 2, "tasks": 4} | budget)()
    environment.reset(seed=0, prompt=[], other_column=1)
    return environment


def answer_to(shown, world=WORLD):
    [task] = [task for task in world.tasks if task.prompt in shown]
    return f"```\n{task.reference}\n```"


def answer_all(environment, tasks=4):
    shown = environment.end_round()
    for _ in range(tasks):
        shown = environment.answer(answer_to(shown, world_named(environment.world_name)))
    return environment.get_reward()


@pytest.mark.parametrize(("name", "probes"), [("aliencode:demo", 2), ("alienlogic:1", 6)])
def test_the_reward_is_the_score_of_a_run_and_nothing_is_given_away(name, probes, tmp_path):
    budget = {"rounds": 2, "probes": probes, "tasks": 14}
    file, expected = scientist_run(name, budget, tmp_path)
    world, environment = load_world(file), environment_factory(file, **budget)()

    exploring = [environment.reset(seed=0)]
    scientist = kind_named(world.kind).scientist(exploring[0].partition("\n\n# The exam")[0], ())
    for _ in range(2):
        while "No calls left" not in exploring[-1] and (probe := scientist.propose()):
            exploring.append(getattr(environment, world.tool.name)(**{world.tool.argument: probe}))
            scientist = scientist.after(probe, exploring[-1].rpartition("\n\n[")[0])
        exploring.append(environment.end_round())
    exam = [exploring.pop()]
    for number in range(1, 15):
        prompt = exam[-1].partition(f"Task {number} of 14.\n\n")[2]
        exam.append(environment.answer(scientist.answer(prompt)))

    assert environment.info == pytest.approx(expected)
    assert environment.get_reward() == environment.info["score"]
    assert not [task for task in world.tasks if task.prompt in "".join(exploring)]
    secrets = [name, world.fingerprint, *(r.statement for r in world.rules if r.altered)]
    assert not [secret for secret in secrets if secret in "".join(exploring + exam)]


def test_the_model_is_offered_the_probe_of_each_kind_and_two_other_tools():
    environment = environment_factory([CODE, LOGIC])()
    functions = inspect.getmembers(type(environment), inspect.isfunction)
    offered = {
        name: [*inspect.signature(getattr(environment, name)).parameters]
        for name, _ in functions
        if not name.startswith("_") and name not in ("reset", "get_reward")
    }
    assert offered == {
        "answer": ["reply"],
        "check_proof": ["proof"],
        "end_round": [],
        "run_aliencode": ["code"],
    }
    environment.reset(seed=0)
    assert environment.check_proof(proof="EMIT(0)").startswith("Not run: there is no tool named")


def test_the_budget_holds_and_a_bad_call_spends_a_probe():
    environment = started(rounds=2, probes=3)
    calls = [{"code": 1}, {"self": "EMIT(0)"}, *[{"code": "EMIT(0)"}] * 20]
    assert [environment.run_aliencode(**call).partition("\n")[0] for call in calls] == [
        "Not run: the argument code must be a string.",
        "Not run: the argument code is missing.",
        "7",
        *["Not run: this round has no probes left. Call `end_round`."] * 19,
    ]
    assert environment.end_round() == "Round 2 of 2. You have 3 calls of run_aliencode."
    assert environment.run_aliencode(code='EMIT("\ud800")').encode("utf-8")
    assert environment.info["probes"] == 2


def test_no_task_comes_before_the_last_round_ends_and_no_probe_after():
    environment = started()
    assert environment.answer(answer_to(WORLD.tasks[0].prompt)).startswith("Not taken")
    first = environment.end_round()
    for _ in range(3):
        assert environment.run_aliencode(code="EMIT(0)").startswith("Not run: probing is closed")
        assert environment.end_round().startswith("Not run: probing is closed")
        assert environment.answer([answer_to(first)]).startswith("Not taken")
    assert environment.answer(answer_to(first)).startswith("Task 2 of 4.")
    assert (environment.info["probes"], environment.get_reward()) == (0, 0.25)


def test_there_is_no_verdict_and_no_second_try():
    def sit(reply):
        environment = started()
        shown = [environment.end_round()]
        for _ in range(4):
            shown.append(environment.answer(reply(shown[-1])))
        shown += [environment.answer(answer_to(shown[-2])), environment.run_aliencode(code="")]
        return shown, environment.get_reward()

    right, wrong = sit(answer_to), sit(lambda shown: "\ud800")
    assert (right[0], right[1], wrong[1]) == (wrong[0], 1, 0)


def test_an_environment_that_is_used_again_keeps_nothing_and_shares_only_its_world():
    factory = environment_factory("aliencode-tiny-train", rounds=1, tasks=4)
    used, other = factory(), pickle.loads(pickle.dumps(factory))()
    assert type(used) is type(other)
    used.reset(seed=1)
    assert answer_all(used) == 1
    assert used.reset(seed=2) == other.reset(seed=2)
    assert (answer_all(other), used.get_reward()) == (1, 0)
    assert used.world_name == "aliencode-tiny-train:2"


def test_a_failure_is_kept_from_the_model_and_stops_the_trainer(monkeypatch):
    def fail(world, text):
        raise OSError("cannot start tool --seed 12345")

    environment = started()
    monkeypatch.setattr(type(WORLD), "probe", fail)
    assert "12345" not in environment.run_aliencode(code="EMIT(0)") + environment.end_round()
    with pytest.raises(OSError, match="cannot start"):
        environment.get_reward()


def test_a_blackbox_never_asks_what_was_probed(tmp_path):
    def inputs_asked(probes):
        environment = started(recipe(tmp_path), tasks=2)
        for probe in probes:
            environment.run_program(input=probe)
        shown = environment.end_round() + environment.answer("")
        return set(re.findall(r"(?:odd|même) \d", shown))

    planned = inputs_asked([])
    assert len(planned) == len(inputs_asked(planned) - planned) == 2


def test_a_curriculum_counts_early_ends_keeps_a_group_together_and_ignores_evaluation(tmp_path):
    curriculum = Curriculum("aliencode-tiny-train", tmp_path / "c.db", window=1)
    environment = environment_factory(curriculum, rounds=1, tasks=4)()

    def play(answers, **row):
        environment.reset(**row)
        assert answer_all(environment, answers) == environment.get_reward() == answers / 4
        return environment.world_name, curriculum.level

    assert play(1, seed=1) == ("aliencode-tiny-train:1", "tiny")
    assert play(4, seed=1, world="aliencode-tiny-train") == ("aliencode-tiny-train:1", "tiny")
    assert play(4, seed=1, world="aliencode-tiny-test") == ("aliencode-tiny-test:1", "tiny")
    assert play(2, seed=1) == ("aliencode-tiny-train:1", "tiny")
    assert play(4, seed=1) == ("aliencode-tiny-train:1", "easy")
    assert play(4, seed=1) == ("aliencode-tiny-train:1", "easy")
    assert play(0, seed=2) == ("aliencode-easy-train:2", "easy")


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ({"prompt": []}, "needs a `seed`"),
        ({"seed": "7"}, "needs a `seed`"),
        ({"seed": 0, "world": str(LOGIC)}, "not of a kind that the factory was given"),
    ],
)
def test_a_bad_row_is_named(row, told):
    with pytest.raises(InputError, match=told):
        started().reset(**row)
