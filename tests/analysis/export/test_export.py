"""`alienbench export`, against what a server was really sent and what `datasets` really loads."""

import json
import shutil
import signal
import tracemalloc
from collections import Counter
from itertools import count, pairwise

import datasets
import pytest
from support.blackbox import INPUTS, Prober, carry_out, plan_of, recipe, spec
from support.common import CASES, alienbench, summary_of, world_named
from support.forked import Forked
from support.loopback import Call, ChatServer, Reply, is_exam, last_text
from support.scripted_agents import answering, knowing, run
from support.scripted_model import command
from support.workers import wait_until

from alienbench import load_world, save_world
from alienbench.adapters.interactive.session import SessionOptions, open_session
from alienbench.agents.agent import ProviderError
from alienbench.protocol import prompts
from alienbench.protocol.messages import Stop, Turn
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder

pytestmark = pytest.mark.usefixtures("quick_runs")

CODE, LOGIC = "aliencode:demo", "alienlogic:demo"
ONE_EXAM = Settings(rounds=1, probes=1, answers=1, milestones=(1,), rule_reports=False)


def exported(out, *arguments, status=0):
    done = alienbench("export", *arguments, "--out", out)
    assert done.returncode == status, done.stderr
    texts = (path.read_text(encoding="utf-8") for path in sorted(out.glob("*.jsonl")))
    return [json.loads(line) for text in texts for line in text.splitlines()]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda out: datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))


def saved(name, folder, as_name=None):
    world = world_named(name).model_copy(update={"name": as_name or name})
    save_world(world, path := folder / f"{world.fingerprint[:8]}.json")
    return path


def unruly(world, as_text):
    """A model that makes every kind of slip. `said` is what it replied to each request."""
    tool, argument = world.tool.name, world.tool.argument
    exploring = [
        Reply("I will probe soon.", reasoning="Stalling."),
        Reply("Two.", [Call(tool, {argument: "EMIT(1)", "why": [1]}), Call("shell", {"a": "b"})]),
        Reply(None, [Call(tool, '{"code": "EMI')], reasoning="Cut."),
        Reply(None, [Call(tool, {argument: 12}), Call(tool, {argument: "over the budget"})]),
        Reply(" "),
        Reply("Half a pair: \ud83d, a whole one: \U0001f600, a break: \u2028, nothing: \0."),
    ]
    if as_text:
        exploring[1] = Reply(f"<{tool}>\nEMIT(1)\n</{tool}>\n<next_probe/>\n<{tool}>\nunclosed")
    said, numbers = [], count()

    def respond(body):
        turns = sum(message["role"] == "assistant" for message in body["messages"])
        known = [task for task in world.tasks if task.prompt in last_text(body)]
        if not is_exam(body):
            reply = exploring[turns % len(exploring)]
        elif (number := next(numbers)) % 3 == 0:
            written = f"\n<{tool}>\nEMIT(2)\n</{tool}>" * as_text
            reply = Reply(f"Peek {number}.{written}", [Call(tool, {argument: "EMIT(2)"})])
        else:
            text = f"Reply {number}.\n```\n{known[0].reference if known else ''}\n```"
            reply = Reply(text, reasoning=f"Thought {number}.")
        said.append((body, reply))
        return reply

    return respond, said


def comparable(message):
    """The wire has arguments as text and null for no content, and does not name a result's tool."""
    calls = [(call["id"], *call["function"].values()) for call in message.get("tool_calls", ())]
    calls = [(i, name, json.loads(a) if isinstance(a, str) else a) for i, name, a in calls]
    parts = (message.get(key) or "" for key in ("content", "reasoning_content", "tool_call_id"))
    return json.dumps([message["role"], *parts, calls])


@pytest.mark.parametrize(("name", "mode"), [(CODE, "native"), (LOGIC, "drop"), (LOGIC, "text")])
def test_every_sequence_is_what_the_model_was_sent(tmp_path, load, name, mode):
    world = world_named(name)
    respond, said = unruly(world, mode == "text")
    options = ["--rounds", 2, "--probes", 4, "--tasks", 2, "--answers", 1, "--trajectories", 1]
    options += ["--milestones", "0,2", "--arm", "all", "--tools", mode, "--concurrency", 1]
    with ChatServer(respond) as server:
        arguments = command(server, tmp_path / "run", *options, world=saved(name, tmp_path))
        assert alienbench(*arguments).returncode == 0
    rows = exported(tmp_path / "data", tmp_path / "run")

    asked = {}
    for body, reply in said:
        key = *map(comparable, body["messages"]), json.dumps(body.get("tools"), sort_keys=True)
        asked.setdefault(key, []).append((reply.text or "").replace("\ud83d", "\ufffd").strip())
    in_exams = 0
    for row in rows:
        messages, tools = row["messages"], json.dumps(row["tools"], sort_keys=True)
        assert row["generated"]
        for place in row["generated"]:
            replies = asked[*map(comparable, messages[:place]), tools]
            assert messages[place]["content"] in replies
        in_exams += len(row["generated"]) * (row["type"] != "exploration")
        roles = [message["role"] for message in messages]
        assert not {("user", "user"), ("assistant", "assistant"), ("tool", "user")} & {
            *pairwise(roles)
        }
    assert in_exams == sum(is_exam(body) for body, _ in said)
    assert Counter(row["type"] for row in rows) == {"exploration": 4, "answer": 22, "report": 11}
    thoughts = {row["messages"][-1].get("reasoning_content", "")[:7] for row in rows}
    assert "Thought" in thoughts

    for summary in summary_of(tmp_path / "run"):
        own = [row for row in rows if row["arm"] == summary["arm"]]
        end = [row for row in own if row["milestone"] == summary["milestone_numbers"][-1]]
        assert 50 * sum(row["reward"] for row in end if row["task"]) == summary["milestones"][-1]
        reports = [(row["reward"], row["stated"]) for row in end if row["type"] == "report"]
        stated = summary["rules_stated"][-1]
        assert reports == [(None, None if stated is None else stated / len(world.rules))]
        for row in (row for row in own if row["type"] == "exploration"):
            assert 100 * row["reward"] == summary["milestones"][-1]
            assert not any(task.prompt in str(row["messages"]) for task in world.tasks)
    assert {row["reward"] for row in rows if row["type"] == "answer"} == {0, 1}

    loaded = load(tmp_path / "data")["unsplit"]
    assert loaded["messages"] == [row["messages"] for row in rows]
    assert loaded["tools"] == [row["tools"] for row in rows]


def test_arguments_that_no_loader_takes_do_not_spoil_the_file(tmp_path, load):
    deep = "[" * 200 + "]" * 200
    call = Call("run_aliencode", f'{{"code": {10**30}, "deep": {deep}}}')
    with ChatServer(lambda body: Reply("No.", [] if is_exam(body) else [call])) as server:
        options = ["--rounds", 1, "--probes", 1, "--tasks", 1, "--trajectories", 1]
        alienbench(*command(server, tmp_path / "run", *options, world=saved(CODE, tmp_path)))
    exported(tmp_path / "data", tmp_path / "run", "--type", "exploration")
    (row,) = load(tmp_path / "data")["unsplit"]
    assert row["messages"][2]["tool_calls"][0]["function"]["arguments"]["code"] == str(10**30)


def test_what_is_missing_has_no_reward_and_what_came_too_late_has_0(tmp_path):
    def reply(world, place, _):
        if place == 0:
            raise ProviderError("down")
        if place == 1:
            return Turn(stop=Stop.OUT_OF_TIME)
        return Turn(text=prompts.fenced(world.tasks[place].reference) if place > 2 else "")

    folder = run(tmp_path / "run", [CODE], answering("m", reply), trajectories=1, settings=ONE_EXAM)
    rows = exported(tmp_path / "data", folder.path, status=1)
    by_task = {row["task"]: row for row in rows}
    first = [by_task[task.id] for task in world_named(CODE).tasks[:4]]
    assert [(r["outcome"], r["reward"], r["messages"][-1]["role"]) for r in first] == [
        ("missing", None, "user"),
        ("out_of_time", 0, "user"),
        ("no_answer", 0, "assistant"),
        ("correct", 1, "assistant"),
    ]
    assert [len(row["generated"]) for row in first] == [0, 0, 1, 1]
    assert by_task[None]["type"] == "exploration"
    assert by_task[None]["reward"] is None
    assert not any(row["complete"] for row in rows)
    rewarded = exported(tmp_path / "rewarded", folder.path, "--min-reward", 0, status=1)
    assert rewarded == [row for row in rows if row["reward"] is not None]


def test_rows_are_graded_from_the_exports_own_world_files(tmp_path):
    """The two worlds have one name, which builds neither."""
    files = [saved(name, tmp_path, "alienlogic:9") for name in (LOGIC, "alienlogic-tiny:1")]
    rows = exported(tmp_path / "data", *files)
    for file in files:
        file.unlink()
    assert len(rows) == len([*tmp_path.glob("data/worlds/*")]) == 2
    for row in rows:
        world = load_world(tmp_path / "data" / "worlds" / f"{row['fingerprint']}.json")
        tasks = {task.id: task for task in world.tasks}
        for hidden in row["hidden"]["tasks"]:
            assert world.grade(tasks[hidden["id"]], prompts.fenced(hidden["reference"])).correct


def test_an_export_of_runs_carries_the_worlds_of_its_rows_and_no_other(tmp_path):
    for name, agent in [(CODE, "m"), (LOGIC, "other")]:
        silent = answering(agent, lambda *_: Turn())
        run(tmp_path / "run", [name], silent, trajectories=1, settings=ONE_EXAM)
    rows = exported(tmp_path / "data", tmp_path / "run", "--agent", "m")
    (file,) = tmp_path.glob("data/worlds/*")
    assert {row["fingerprint"] for row in rows} == {file.stem} == {load_world(file).fingerprint}


def test_one_schema_holds_for_mixed_runs_whatever_comes_first(tmp_path, load):
    """Over 10 MB with no reward, level or tool come first, and the second file differs again."""

    def absent(*_):
        raise ProviderError("down")

    seed = 2**128 - 1
    wordy = world_named(CODE).model_copy(update={"manual": "word " * 160_000})
    save_world(wordy, tmp_path / "wordy.json")
    files = [saved(LOGIC, tmp_path, f"alienlogic{s}:{seed}") for s in ("", "-tiny-test", "-train")]
    halves = answering("halves", lambda *_: Turn(text="\ud800 \udfff"), effort="high")
    few = ONE_EXAM.model_copy(update={"tasks": 14})
    for name, worlds, agent, arm in [
        ("a", [tmp_path / "wordy.json"], answering("m", absent), "no-feedback"),
        ("b", files, halves, "fixed"),
    ]:
        study = {"trajectories": 1, "settings": few, "arms": [Arm(arm)]}
        plan = make_plan(Study([*map(str, worlds)], [agent], **study), RunFolder(tmp_path / name))
        carry_out(plan)
    exported(tmp_path / "data", tmp_path / "a", tmp_path / "b", CASES / "stored/run", status=1)

    loaded = load(tmp_path / "data")
    assert (tmp_path / "data/unsplit.jsonl").read_bytes().index(b'"reward":0') > 10 << 20
    assert list(loaded) == ["train", "test", "unsplit"]
    assert loaded["train"].features == loaded["test"].features == loaded["unsplit"].features
    row = loaded["test"][0]
    assert row["world"] == f"alienlogic-tiny-test:{seed}"
    assert (row["level"], row["split"], row["version"]) == ("tiny", "test", 1)
    assert (row["agent"], row["agent_settings"]) == ("halves", {"effort": "high"})
    assert row["messages"][-1] == {"role": "assistant", "content": "\ufffd \ufffd"}
    assert {*loaded["train"]["split"]} == {"train"}
    assert {*loaded["unsplit"]["reward"]} >= {None, 0, 1}
    assert {*loaded["unsplit"]["level"]} == {None, "full"}


@pytest.mark.parametrize(("piece", "fits"), [("/", 240_000), ("é", 135_000), ("x", 970_000)])
def test_a_row_too_long_to_load_is_set_aside(tmp_path, load, piece, fits):
    def reply(_, place, __):
        return Turn(reasoning=piece * {0: fits, 1: fits * 11 // 10}.get(place, 0))

    folder = run(tmp_path / "run", [CODE], answering("m", reply), trajectories=1, settings=ONE_EXAM)
    done = alienbench("export", folder.path, "--out", tmp_path / "data")
    assert "unsplit.too-long.jsonl: 1 row" in done.stdout
    assert "leave out unsplit.too-long.jsonl" in done.stderr
    tasks = [task.id for task in world_named(CODE).tasks]
    assert {*load(tmp_path / "data")["unsplit"]["task"]} == {*tasks, None} - {tasks[1]}


def test_an_export_with_no_row_that_loads_is_refused(tmp_path):
    world = world_named(CODE).model_copy(update={"manual": "x" * 10**6})
    save_world(world, path := tmp_path / "long.json")
    done = alienbench("export", path, "--out", tmp_path / "new" / "data")
    assert (done.returncode, "too long" in done.stderr, [*tmp_path.iterdir()]) == (2, True, [path])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_export_leaves_nothing_that_the_next_does_not_clear(tmp_path, stop):
    out = tmp_path / "data"
    export = Forked("export", "alienlogic-tiny:1-9999", "--jobs", 1, "--out", out)
    wait_until(lambda: [*tmp_path.rglob("*.jsonl")])
    assert "another process is writing" in alienbench("export", LOGIC, "--out", out).stderr
    export.send_signal(stop)
    status, errors = export.wait()
    if stop == signal.SIGKILL:
        assert [path.name for path in tmp_path.iterdir()] == ["data.partial"]
        assert [row["world"] for row in exported(out, LOGIC)] == [LOGIC]
        assert [*tmp_path.iterdir()] == [out]
    else:
        assert (status, "interrupted" in errors, [*tmp_path.iterdir()]) == (1, True, [])


def test_a_folder_of_the_user_is_not_taken_for_a_draft(tmp_path):
    (tmp_path / "data.partial").mkdir()
    (notes := tmp_path / "data.partial" / "notes.txt").touch()
    assert alienbench("export", LOGIC, "--out", tmp_path / "data").returncode == 2
    assert [*tmp_path.rglob("*")] == [notes.parent, notes]


def test_a_new_export_under_an_old_name_is_not_served_from_the_cache(tmp_path, load):
    for name in (CODE, LOGIC):
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
        exported(tmp_path / "data", saved(name, tmp_path))
        assert load(tmp_path / "data")["unsplit"]["world"] == [name]


def test_a_session_is_one_sequence_with_the_answers_that_stood(tmp_path):
    world = world_named(CODE)
    options = SessionOptions(str(saved(CODE, tmp_path)), "me", tmp_path / "run", rounds=1, tasks=3)
    with open_session(options, "mcp", "you say so") as session:
        session.probe("EMIT(1)")
        (exploring,) = exported(tmp_path / "exploring", options.out, status=1)
        session.end_round(1)
        asked = [session.task(number) for number in (1, 2, 3)]
        right = prompts.fenced(next(t.reference for t in world.tasks if t.prompt == asked[0]))
        for number, reply in [(2, "wrong"), (1, "replaced"), (1, right)]:
            session.answer(number, reply)
        (unfinished,) = exported(tmp_path / "unfinished", options.out, status=1)
        session.finish(leave_unanswered=True)
    (row,) = exported(tmp_path / "data", options.out)
    assert (row["type"], row["protocol"], row["reward"]) == ("sitting", "mcp", 1 / 3)
    assert exploring["reward"] is unfinished["reward"] is None
    assert exploring["messages"] == row["messages"][:4]
    assert unfinished["messages"] == row["messages"]
    contents = [message["content"] for message in row["messages"]]
    assert [contents[place] for place in row["generated"]] == ["", right, "wrong"]
    assert contents[-5:] == [right, asked[1], "wrong", asked[2], "(no reply)"]


def test_a_blackbox_exam_is_the_one_that_was_set_and_its_file_name_is_no_split(tmp_path):
    path = recipe(tmp_path).rename(tmp_path / "test.toml")
    plan = plan_of(path, tmp_path / "run")
    planned = plan.trajectories[0]
    given_away = next(t for t in planned.world.tasks if t.id == planned.header.tasks[0])
    assert given_away.input in INPUTS
    carry_out(plan_of(path, tmp_path / "run", [spec(Prober([given_away.input]))]))
    rows = exported(tmp_path / "data", tmp_path / "run")
    answers = [row for row in rows if row["type"] == "answer"]
    prompt_of = {task.id: task.prompt for task in planned.world.tasks}
    assert len({row["task"] for row in answers} - {given_away.id}) == len(answers) == 6
    assert all(r["messages"][-2]["content"].endswith(prompt_of[r["task"]]) for r in answers)
    rows += exported(tmp_path / "worlds", path, "--probes", 1)
    assert {(row["level"], row["split"]) for row in rows} == {(None, None)}


@pytest.fixture(scope="module")
def two_agents(tmp_path_factory):
    settings = Settings(rounds=1, probes=1, answers=2, tasks=3)
    agents = knowing("all", {CODE: 99}), knowing("none", {CODE: 0})
    study = {"trajectories": 1, "settings": settings, "arms": [Arm.AUTONOMOUS, Arm.DIRECT]}
    return run(tmp_path_factory.mktemp("export") / "run", [CODE], *agents, **study).path


@pytest.mark.parametrize(
    ("options", "keeps"),
    [
        (["--agent", "none", "--arm", "direct"], lambda r: r["trajectory"].endswith("e.direct.0")),
        (["--type", "report", "--type", "exploration"], lambda r: r["task"] is None),
        (["--milestone", 0], lambda r: r["milestone"] == 0),
        (["--min-reward", 1], lambda r: r["agent"] == "all" and r["type"] != "report"),
    ],
)
def test_filters(two_agents, tmp_path, options, keeps):
    everything = exported(tmp_path / "all", two_agents, two_agents)
    assert len(everything) == 2 * (3 * 7 + 1)
    assert exported(tmp_path / "some", two_agents, *options) == [*filter(keeps, everything)]


def test_rows_are_not_held_in_memory(tmp_path):
    def padded(_, place, __):
        return Turn(text="x" * 20_000)

    settings = ONE_EXAM.model_copy(update={"answers": 20, "tasks": 10})
    folder = run(
        tmp_path / "run", [CODE], answering("m", padded), trajectories=1, settings=settings
    )
    tracemalloc.start()
    try:
        assert alienbench("export", folder.path, "--out", tmp_path / "data").returncode == 0
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (tmp_path / "data/unsplit.jsonl").stat().st_size / 3


def test_worlds_keep_their_secrets_apart(tmp_path, load):
    sources = ["alienlogic-tiny-train:0-1", "alienlogic-tiny-test", saved(CODE, tmp_path)]
    rows = exported(tmp_path / "data", *sources, "--rounds", 2, "--probes", 5, "--jobs", 1)
    assert [row["split"] for row in rows] == ["test", "train", "train", None]
    for row in rows:
        world, hidden = load_world(row["world"]), row.pop("hidden")
        assert row["fingerprint"] == world.fingerprint
        assert row["tasks"] == [{"id": task.id, "prompt": task.prompt} for task in world.tasks]
        briefing = prompts.briefing(world, Settings(rounds=2, probes=5), Arm.AUTONOMOUS)
        opening = prompts.round_opening(1, 2, world.tool, 5)
        assert [message["content"] for message in row["messages"]] == [briefing, opening]
        assert row["tools"][0]["function"]["name"] == world.tool.name
        assert hidden["floors"] == world.floors(world.tasks)
        forms = [getattr(task, "form", None) for task in world.tasks]
        assert [task.get("form") for task in hidden["tasks"]] == forms
        assert [rule["statement"] for rule in hidden["rules"]] == [r.statement for r in world.rules]
        assert [task["reference"] for task in hidden["tasks"]] == [t.reference for t in world.tasks]
        assert not {"rules", "reference", "family"} & row.keys()
    loaded = load(tmp_path / "data")
    assert loaded["train"]["world"] == ["alienlogic-tiny-train:0", "alienlogic-tiny-train:1"]
    assert loaded["unsplit"][0]["hidden"]["tasks"] == hidden["tasks"]
    assert set(forms) == {"function", "prediction", "gap"}


def test_workers_make_the_same_rows_and_leave_no_floor_to_this_process(tmp_path, monkeypatch):
    alone = exported(tmp_path / "alone", "aliencode-tiny:1-2", "--jobs", 1)
    monkeypatch.setattr(type(world_named(CODE)), "floors", None)
    assert exported(tmp_path / "spread", "aliencode-tiny:1-2", "--jobs", 2) == alone
    assert all(row["hidden"]["floors"] for row in alone)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["aliencode:0-999999", "aliencod:1"], "did you mean 'aliencode'"),
        (["aliencode:5-1"], "ends before it begins"),
        (["runs/typo"], "neither a world file nor the folder of a run"),
        (["."], "has no run.json"),
        (["RUN", CODE], "separately"),
        ([CODE, "--min-reward", 0], "are for runs"),
        (["RUN", "--rounds", 1], "are for worlds"),
        (["RUN", "--agent", "nonee"], "did you mean 'none'"),
        (["RUN", "--arm", "drect"], "did you mean 'direct'"),
        (["RUN", "--milestone", 7], "no row"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(two_agents, tmp_path, arguments, cause):
    arguments = [two_agents if argument == "RUN" else argument for argument in arguments]
    done = alienbench("export", *arguments, "--out", "data", cwd=tmp_path)
    assert (done.returncode, cause in done.stderr, [*tmp_path.iterdir()]) == (2, True, [])


@pytest.mark.parametrize("out", ["mine", "mine/notes.txt", "mine/notes.txt/data"])
def test_nothing_is_overwritten(two_agents, tmp_path, out):
    (tmp_path / "mine").mkdir()
    (notes := tmp_path / "mine/notes.txt").write_text("kept", encoding="utf-8")
    assert alienbench("export", two_agents, "--out", tmp_path / out).returncode == 2
    assert [*tmp_path.rglob("*")] == [notes.parent, notes]
    assert notes.read_text(encoding="utf-8") == "kept"


def test_a_journal_that_lacks_events_leaves_no_half_export(two_agents, tmp_path):
    shutil.copytree(two_agents, tmp_path / "run")
    (path,) = tmp_path.glob("run/journals/*.none.autonomous.*")
    text = path.read_text(encoding="utf-8")
    lines = [line for line in text.splitlines(keepends=True) if '"type":"milestone"' not in line]
    path.write_text("".join(lines), encoding="utf-8")
    done = alienbench("export", "run", "--out", "data", cwd=tmp_path)
    assert (done.returncode, f"{path.name} is a damaged" in done.stderr) == (2, True)
    assert [*tmp_path.iterdir()] == [tmp_path / "run"]
