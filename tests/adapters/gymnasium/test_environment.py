import pickle
import re
import subprocess
import sys
import warnings
from functools import cache

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from support.blackbox import recipe
from support.common import CASES, world_named
from support.training import scientist_run

from alienbench import Curriculum, InputError, load_world, save_world
from alienbench.protocol import prompts
from alienbench.worlds.kinds import kind_named

pytestmark = pytest.mark.usefixtures("quick_runs")

ID = "alienbench.adapters.gymnasium:AlienBench-v0"
CODE, LOGIC = (CASES / "stored" / f"{kind}-demo.json" for kind in ("aliencode", "alienlogic"))
stored = cache(load_world)


def call(probe, tool="run_aliencode"):
    return f"<{tool}>\n{probe}\n</{tool}>"


def answer_to(observation, world):
    [task] = [task for task in world.tasks if task.prompt in observation]
    return f"```\n{task.reference}\n```"


def in_the_exam(**options):
    env = gymnasium.make(ID, world=CODE, rounds=1, probes=1, **options)
    env.reset()
    env.step(call("EMIT(1)"))
    return env, env.step("Done.")[0]


def play_scientist(env, kind):
    """It is given the observations, and nothing else. Gives every step."""
    observation, info = env.reset()
    scientist = kind_named(kind).scientist(observation.partition("\n\n# Calling the tool")[0], ())
    tool = re.search(r"To call `(\w+)`", observation)[1]
    steps, probe = [(observation, 0.0, False, False, info)], None
    while not steps[-1][2]:
        observation, *_, info = steps[-1]
        if probe is not None:
            result = observation.removeprefix("Result of your call:\n").rpartition("\n\n[")[0]
            scientist, probe = scientist.after(probe, result), None
        if info["phase"] == "exam":
            action = scientist.answer(re.split(r"Task \d+ of \d+\.\n\n", observation)[1])
        elif "No calls left" not in observation and (probe := scientist.propose()):
            action = call(probe, tool)
        else:
            action = "Done."
        steps.append(env.step(action))
    return steps


@pytest.mark.parametrize("world", [LOGIC, "aliencode-tiny-train"])
def test_it_passes_the_checker_without_a_warning(world):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, world=world).unwrapped)


@pytest.mark.parametrize(("name", "probes"), [("aliencode:demo", 2), ("alienlogic:1", 6)])
def test_the_reward_is_the_score_of_a_run_and_nothing_is_given_away(name, probes, tmp_path):
    budget = {"rounds": 2, "probes": probes, "tasks": 14}
    file, expected = scientist_run(name, budget, tmp_path)
    world = load_world(file)

    *earlier, last = steps = play_scientist(gymnasium.make(ID, world=file, **budget), world.kind)

    assert last[1] == pytest.approx(expected["score"])
    assert last[4] == pytest.approx({"phase": "over", **expected})
    assert {step[1:4] for step in earlier} == {(0.0, False, False)}
    for observation, *_, info in steps:
        asked = [task for task in world.tasks if task.prompt in observation]
        assert len(asked) == (info == {"phase": "exam"})
        secrets = [name, world.fingerprint, *(r.statement for r in world.rules if r.altered)]
        assert not [secret for secret in secrets if secret in f"{observation} {info}"]


def test_the_exam_looks_the_same_after_right_and_wrong_answers():
    def sit(reply):
        env, observation = in_the_exam(tasks=4)
        steps = []
        for _ in range(4):
            steps.append(env.step(reply(observation)))
            observation = steps[-1][0]
        return steps

    right, wrong = sit(lambda seen: answer_to(seen, stored(CODE))), sit(lambda seen: "")
    assert right[:-1] == wrong[:-1]
    over = {"phase": "over", "probes": 1, "floor": 0}
    assert right[-1] == ("The exam is over.", 1.0, True, False, over | {"score": 1})
    assert wrong[-1] == ("The exam is over.", 0.0, True, False, over | {"score": 0})
    assert right[0][0].startswith("Task 2 of 4.")


def test_a_call_in_the_exam_is_never_run_and_gets_one_reminder():
    env, _ = in_the_exam(tasks=2)
    refusal = f"Result of your call:\n{prompts.TOOLS_ARE_OFF}\n\n{prompts.ANSWER_WITHOUT_TOOLS}"
    assert env.step(call("EMIT(1)"))[0] == refusal
    second = env.step(call("EMIT(1)"))[0]
    assert second.startswith("Task 2 of 2.")
    assert env.step(answer_to(second, stored(CODE)))[1:3] == (0.5, True)
    with pytest.raises(ResetNeeded):
        env.step(answer_to(second, stored(CODE)))


def test_calls_beyond_the_budget_are_refused_with_one_notice():
    env = gymnasium.make(ID, world=CODE, rounds=2, probes=4)
    env.reset()
    calls = [call("EMIT(0)"), call(""), "<run_aliencode>\nEMIT(1)", call("EMIT(2)")]
    observation = env.step("\n".join(calls + [call("EMIT(3)")] * 1000))[0]
    assert re.findall("Result of your call:\n(.*)", observation) == [
        "7",
        "Not run: the code is missing.",
        "Not run: the call does not end with </run_aliencode>.",
        "9",
        prompts.OVER_BUDGET,
    ]
    assert env.step(call("EMIT(0)"))[0].endswith(
        f"{prompts.OVER_BUDGET}\n\nRound 2 of 2. You have 4 calls of run_aliencode."
    )


def test_an_episode_that_is_cut_short_earns_nothing():
    env, observation = in_the_exam(tasks=2, max_episode_steps=3)
    assert env.step(answer_to(observation, stored(CODE)))[1:4] == (0.0, False, True)


def test_without_rounds_the_first_observation_holds_the_first_task():
    env = gymnasium.make(ID, world=CODE, rounds=0, tasks=1)
    assert env.step(answer_to(env.reset()[0], stored(CODE)))[1:3] == (1.0, True)


@cache
def short_env(world):
    return gymnasium.make(ID, world=world, rounds=1, probes=2, tasks=2)


TAGS = [f"<{end}{tool}>\n" for tool in ("run_aliencode", "check_proof") for end in ("", "/")]
PIECES = st.sampled_from([*TAGS, "<think>", "```", 'EMIT("', '")', "PROOF\n", "\ud800", "\0", "🙂"])
ANY_TEXT = st.lists(PIECES | st.text(max_size=5), max_size=12).map("".join)


@pytest.mark.filterwarnings("ignore:The recursion limit")  # which the interpreter raises
@pytest.mark.parametrize("world", [CODE, LOGIC])
@settings(max_examples=40)
@given(actions=st.lists(ANY_TEXT | ANY_TEXT.map(call), min_size=1, max_size=4))
def test_any_text_is_a_safe_action_and_every_episode_ends(world, actions):
    env = short_env(world)
    env.reset()
    for step in range(2 + 3 + 2 * 2):  # the most that the docs allow
        action = actions[step % len(actions)]
        assert action in env.action_space
        observation, reward, over, *_ = env.step(action)
        assert observation in env.observation_space
        assert (bool(observation.encode("utf-8")), reward) == (True, 0)
        if over:
            return
    pytest.fail("the episode did not end")


@pytest.fixture
def built(monkeypatch):
    """The names that are asked for. Each gets the stored world, which is quicker."""
    names = []

    def load(name, index):
        names.append(name)
        return stored(CODE)

    monkeypatch.setattr("alienbench.adapters.training.world_source.load_for_trajectory", load)
    return names


@pytest.mark.parametrize(
    ("source", "seeds"),
    [("", [7, 10, 1003]), (":10-999", [997, 10, 13]), (":5", [5])],
)
def test_the_seed_chooses_the_world_which_is_built_on_reset_and_once(source, seeds, built):
    env = gymnasium.make(ID, world=f"aliencode-tiny-train{source}")
    assert not built
    for seed in (7, 7, 10, 1003):
        env.reset(seed=seed)
    assert built == [f"aliencode-tiny-train:{seed}" for seed in seeds]


def test_later_resets_draw_large_seeds_that_the_first_one_decides(built):
    env = gymnasium.make(ID)
    for seed in (1, None, None, 1, None, None, 2, None):
        env.reset(seed=seed)
    assert built[:3] == built[3:6]
    assert len(set(built)) == 5
    assert int(built[1].partition(":")[2]) > 2**64


def test_the_sources_of_a_list_take_turns_and_each_goes_through_all_its_worlds(built, tmp_path):
    for seed in (9, 10):
        (tmp_path / f"w-{seed}.json").touch()
    env = gymnasium.make(ID, world=["aliencode-tiny:4-5", tmp_path])
    for seed in range(5):
        env.reset(seed=seed)
    first, second = (str(tmp_path / f"w-{seed}.json") for seed in (9, 10))
    assert built == ["aliencode-tiny:4", first, "aliencode-tiny:5", second, "aliencode-tiny:4"]


def test_a_folder_gives_the_worlds_that_were_saved_in_it(tmp_path):
    names = ["aliencode-tiny-train:1", "alienlogic-tiny-train:1"]
    for number, name in enumerate(names):
        save_world(world_named(name), tmp_path / f"{number}.json")
    env = gymnasium.make(ID, world=str(tmp_path))
    for seed, name in enumerate(names):
        assert env.reset(seed=seed) == gymnasium.make(ID, world=name).reset()


def test_the_seed_reaches_a_blackbox_and_the_floor_is_what_trusting_its_manual_earns(tmp_path):
    path = recipe(tmp_path, command=["sed", "s/odd/{seed}/"], documented=["cat"], seed=100)
    env = gymnasium.make(ID, world=path, rounds=1, probes=1, tasks=2)
    seen = []
    for seed in (0, 7, None):
        env.reset(seed=seed)
        seen.append(int(env.step(call("odd", "run_program"))[0].split("\n")[1]))
    assert seen[:2] == [100, 107]
    assert 107 < seen[2] < 2**31 + 100
    *_, last = [env.step("")[4] for _ in range(3)]
    assert last == {"phase": "over", "probes": 1, "floor": 0.5, "score": 0}


def test_a_blackbox_without_a_seed_is_built_once(built, tmp_path):
    env = gymnasium.make(ID, world=recipe(tmp_path))
    for seed in (0, 7, None):
        env.reset(seed=seed)
    assert len(built) == 1


@pytest.mark.parametrize("source", ["aliencode-tiny-train:1", "alienlogic-tiny-train:1", None])
def test_a_copy_that_is_pickled_at_every_step_plays_as_the_original(source, tmp_path):
    world = world_named(source or recipe(tmp_path))
    env = gymnasium.make(ID, world=source or recipe(tmp_path), rounds=2, probes=1, tasks=2)
    copy = pickle.loads(pickle.dumps(env))
    assert copy.reset(seed=1) == env.reset(seed=1)
    probe, seen = call(world.fixed_probes(1)[0], world.tool.name), ()
    for action in (probe, "Done.", probe, "Done.", None, None):
        action = action or answer_to(seen[0], world)
        copy = pickle.loads(pickle.dumps(copy))
        seen = env.step(action)
        assert copy.step(action) == seen
    assert seen[1:3] == (1, True)


def test_a_curriculum_is_shared_by_the_processes_of_a_vector_and_by_a_pickle(tmp_path):
    curriculum = Curriculum("aliencode-tiny-train", tmp_path / "c.db", window=2)
    options = {"world": curriculum, "rounds": 0, "tasks": 1}
    pickled = pickle.dumps(gymnasium.make(ID, **options))
    vector = gymnasium.make_vec(ID, 2, "async", **options)
    try:
        observations, _ = vector.reset(seed=1)
        worlds = map(world_named, vector.get_attr("world_name"))
        assert list(vector.step(tuple(map(answer_to, observations, worlds)))[1]) == [1, 1]
        vector.reset(seed=[1, 3])
        assert vector.get_attr("world_name") == ("aliencode-tiny-train:1", "aliencode-easy-train:3")
    finally:
        vector.close()
    (env := pickle.loads(pickled)).reset(seed=4)
    assert env.unwrapped.world_name == "aliencode-easy-train:4"


def test_declining_every_theorem_never_moves_a_curriculum(tmp_path):
    curriculum = Curriculum("alienlogic-tiny-train", tmp_path / "c.db", gain=0.01, window=1)
    env = gymnasium.make(ID, world=curriculum, rounds=0)
    env.reset(seed=1)
    *_, reward = [env.step("ANSWER: UNPROVABLE")[1] for _ in range(10)]
    assert (reward, curriculum.level) == (0.3, "tiny")


def test_a_curriculum_counts_a_truncated_episode_as_nothing_earned(tmp_path):
    curriculum = Curriculum("aliencode-tiny-train", tmp_path / "c.db", gain=0.6, window=1)
    env, world = gymnasium.make(ID, world=curriculum, rounds=0, tasks=2), "aliencode-tiny-train:1"
    levels = []
    for steps in (1, 2, 0, 2):
        observation, _ = env.reset(seed=1)
        for _ in range(steps):
            observation = env.step(answer_to(observation, world_named(world)))[0]
        levels.append(curriculum.level)
    assert levels == ["tiny", "tiny", "tiny", "easy"]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_gives_what_single_environments_give(mode):
    options = {"world": "aliencode-tiny-train", "rounds": 1, "probes": 1, "tasks": 1}
    actions = (call("🙂\ud800"), call("EMIT(1)"))
    singles = [gymnasium.make(ID, **options) for _ in actions]
    vector = gymnasium.make_vec(ID, 2, mode, **options)
    try:
        seen = [vector.reset(seed=3)[0]] + [vector.step(actions)[0] for _ in range(4)]
        assert vector.get_attr("world_name")[0].startswith("aliencode-tiny-train:")
        assert vector.step(actions)[0] in vector.observation_space
    finally:
        vector.close()
    expected = [tuple(env.reset(seed=3 + n)[0] for n, env in enumerate(singles))]
    for _ in range(4):
        expected.append(tuple(env.step(a)[0] for env, a in zip(singles, actions, strict=True)))
    assert seen == expected
    assert "🙂" in seen[1][0]
    assert seen[-1] == ("The exam is over.",) * 2


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"world": "aliencod"}, "did you mean 'aliencode'"),
        ({"world": "aliencode:9-1"}, "ends before it begins"),
        ({"world": "nowhere.json"}, "nowhere.json is not a file"),
        ({"world": CASES / "heavy"}, "nor a folder of world files"),
        ({"world": []}, "is empty"),
        ({"world": [7]}, "by its name or path, not int"),
        ({"world": "aliencode:manual"}, "has no tasks"),
        ({"probes": 0}, "probes: Input should be greater than 0"),
    ],
)
def test_bad_input_is_named(options, told):
    with pytest.raises(InputError, match=told):
        gymnasium.make(ID, **options).reset()


def test_what_is_not_supported_is_refused():
    env, _ = in_the_exam()
    with pytest.raises(TypeError, match="not NoneType"):
        env.step(None)
    with pytest.raises(InputError, match="no options"):
        env.reset(options={"world": "aliencode:2"})


FRESH_PROCESS = f"""
import sys, alienbench
assert not [name for name in sys.modules if name.startswith(("alienbench.adapters", "gym"))]
sys.modules["gymnasium"] = sys.modules["verifiers"] = None
for module in ("alienbench.adapters.gymnasium", "alienbench_verifiers"):
    try:
        __import__(module)
    except ImportError as error:
        print(error)
del sys.modules["gymnasium"]
import gymnasium
print(gymnasium.make({ID!r}).spec.id)
"""


def test_no_import_need_come_first_and_a_missing_extra_gives_its_command():
    told = subprocess.check_output([sys.executable, "-c", FRESH_PROCESS], encoding="utf-8")
    assert [line.rpartition("run ")[2] for line in told.splitlines()] == [
        'pip install ".[gymnasium]"',
        'pip install ".[verifiers]"',
        "AlienBench-v0",
    ]
