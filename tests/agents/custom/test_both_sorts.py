"""What holds for a stateful class and for a command alike."""

import json
import tomllib

import pytest
from support.common import alienbench, summary_of
from support.own_agents import EXPLORED, NAMES, TINY, remembered, run_tiny, write_diarist

from alienbench import InputError, run

pytestmark = pytest.mark.usefixtures("quick_runs", "own_imports")

WORLDS = [f"aliencode-tiny:{seed}" for seed in (1, 2, 3)]
CALLS = len(EXPLORED) + 3 * 2
KEY = "sk-0123456789abcdefghij"


@pytest.fixture(params=NAMES)
def sort(request):
    return request.param


def only(diary, evidence, word="plain"):
    return [[word, [*diary, f"answer {evidence}"]]]


def test_each_answer_has_the_notes_of_its_milestone_in_every_arm(sort, tmp_path):
    done = run_tiny(write_diarist(sort, tmp_path), tmp_path, "--arm", "all", trajectories=2)
    assert done.returncode == 0, done.stderr
    given, thought = ["reflect 2", "reflect 4"], ["reflect 0"] * 6
    expected = {("direct", 0): only([], 0), ("open-book", 0): only([], 0)}
    expected["open-book-after", 2] = only(EXPLORED, 4)
    for done_rounds in range(3):
        expected["autonomous", done_rounds] = only(EXPLORED[: 3 * done_rounds], 2 * done_rounds)
        expected["no-feedback", done_rounds] = only(thought[: 3 * done_rounds], 0)
        for arm in ("replay", "fixed"):
            expected[arm, done_rounds] = only(given[:done_rounds], 2 * done_rounds)
    assert remembered(tmp_path / "run") == expected
    assert alienbench("audit", tmp_path / "run").returncode == 0
    assert alienbench("export", tmp_path / "run", "--out", tmp_path / "data").returncode == 0


@pytest.mark.parametrize("failing", ["probe 1", "reflect 2", "answer 2", "probe 3"])
def test_a_failure_is_never_scored_and_a_resume_restores_the_notes(sort, failing, tmp_path):
    hook = """
        spend(input_tokens=10, cost=1)
        if diary[-1] == os.environ.get("FAIL_AT"):
            raise OSError("no luck with " + os.environ["MY_API_KEY"])
        """
    name = write_diarist(sort, tmp_path, hook)
    first = run_tiny(name, tmp_path, env={"FAIL_AT": failing, "MY_API_KEY": KEY})
    (row,) = summary_of(tmp_path / "run")
    assert (first.returncode, None in row["milestones"]) == (1, True)
    assert "OSError: no luck with [redacted]" in first.stderr
    assert run_tiny(name, tmp_path).returncode == 0
    assert remembered(tmp_path / "run") == {
        ("autonomous", n): only(EXPLORED[: 3 * n], 2 * n) for n in range(3)
    }
    tally = summary_of(tmp_path / "run")[0]["tally"]
    assert tally["faults"] > 0
    assert tally["cost"] == CALLS + tally["faults"]  # no call was made twice, and none is lost


def test_a_later_control_arm_gets_the_notes_from_the_earlier_run(sort, tmp_path):
    run_tiny(name := write_diarist(sort, tmp_path), tmp_path)
    run_tiny(name, tmp_path, "--arm", "open-book-after", "--from", "run", out="later")
    assert remembered(tmp_path / "later") == {("open-book-after", 2): only(EXPLORED, 4)}


def test_a_call_past_the_deadline_is_out_of_time_and_leaves_no_note(sort, tmp_path):
    hook = f"""
        spend(cost=1)
        if diary[-1] == "probe 1" and not os.path.exists(mark := {str(tmp_path / "hung")!r}):
            open(mark, "x").close()
            time.sleep(999)
        """
    done = run_tiny(write_diarist(sort, tmp_path, hook), tmp_path, "--deadline", 1.5)
    assert done.returncode == 0, done.stderr
    assert remembered(tmp_path / "run")["autonomous", 2] == only(EXPLORED, 4)
    assert summary_of(tmp_path / "run")[0]["tally"]["cost"] == CALLS + 1
    assert "in 1 while exploring. Late calls may" in " ".join(done.stdout.split())


def test_a_cap_stops_an_agent_whose_calls_end_before_they_report(sort, tmp_path):
    name = write_diarist(sort, tmp_path, "time.sleep(999)")
    done = run_tiny(name, tmp_path, "--deadline", 0.05, "--max-cost", 1, tasks=10)
    assert (done.returncode, "--max-cost cannot be kept" in done.stderr) == (1, True)


def test_reports_add_up_and_tokens_are_priced(sort, tmp_path):
    hook = """
        spend(input_tokens=1000, cached_tokens=400, output_tokens=10)
        spend(output_tokens=90, cached_tokens=None)
        """
    name = write_diarist(sort, tmp_path, hook)
    capped = run_tiny(name, tmp_path, "--max-cost", 5, "--concurrency", 1)
    assert (capped.returncode, "--max-cost needs its --price" in capped.stderr) == (1, True)
    assert summary_of(tmp_path / "run")[0]["tally"]["calls"] == 1
    assert run_tiny(name, tmp_path, "--max-cost", 5).returncode == 2
    assert run_tiny(name, tmp_path, "--max-cost", 5, "--price", "2,10,1").returncode == 0
    tally = summary_of(tmp_path / "run")[0]["tally"]
    counts = [tally[f"{what}_tokens"] / CALLS for what in ("input", "cached", "output")]
    assert counts == [1000, 400, 100]
    assert tally["cost"] == pytest.approx(CALLS * (600 * 2 + 400 + 100 * 10) / 1e6)


def test_a_cap_buys_whole_worlds(sort, tmp_path):
    name = write_diarist(sort, tmp_path, "spend(cost=1)")
    done = run_tiny(name, tmp_path, "--max-cost", 2.5 * CALLS, worlds=WORLDS)
    assert (done.returncode, "--max-cost" in done.stderr) == (1, True)
    rows = summary_of(tmp_path / "run")
    assert [(row["complete"], row["tally"]["cost"]) for row in rows] == [
        (True, CALLS),
        (True, CALLS),
        (False, 0),
    ]


def test_a_cap_says_that_it_cannot_see_a_silent_agent(sort, tmp_path):
    name = write_diarist(sort, tmp_path)
    assert "not known" in run_tiny(name, tmp_path, "--max-cost", 1, "--dry-run").stdout
    assert "has reported no usage" in run_tiny(name, tmp_path, "--max-cost", 1).stderr


@pytest.mark.parametrize("usage", ["cost=-1", "cost=float('nan')", "cached_tokens=1"])
def test_an_impossible_report_is_a_fault(sort, usage, tmp_path):
    done = run_tiny(write_diarist(sort, tmp_path, f"spend({usage})"), tmp_path)
    assert (done.returncode, "its usage is wrong" in done.stderr) == (1, True)


def test_the_cost_in_a_wrong_report_still_counts(sort, tmp_path):
    run_tiny(write_diarist(sort, tmp_path, "spend(cached_tokens=1, cost=2)"), tmp_path, rounds=0)
    tally = summary_of(tmp_path / "run")[0]["tally"]
    assert tally["cost"] == 2 * tally["faults"] > 0


def test_a_key_in_a_reply_is_redacted(sort, tmp_path):
    name = write_diarist(sort, tmp_path, "return 'error: ' + os.environ['MY_API_KEY']")
    assert run_tiny(name, tmp_path, env={"MY_API_KEY": KEY}).returncode == 0
    (journal,) = (path.read_text(encoding="utf-8") for path in tmp_path.glob("run/journals/*"))
    assert (KEY in journal, "error: [redacted]" in journal) == (False, True)


def test_a_paid_blank_answer_is_not_asked_for_again(sort, tmp_path):
    run_tiny(write_diarist(sort, tmp_path, "return spend(cost=1)"), tmp_path, rounds=0)
    assert summary_of(tmp_path / "run")[0]["tally"]["calls"] == 2


def test_a_key_in_the_notes_never_reaches_the_journal(sort, tmp_path):
    hook = "if method == 'probe': diary.append(os.environ['MY_API_KEY'])"
    done = run_tiny(write_diarist(sort, tmp_path, hook), tmp_path, env={"MY_API_KEY": KEY})
    assert (done.returncode, "holds MY_API_KEY" in done.stderr) == (1, True)
    (journal,) = tmp_path.glob("run/journals/*")
    assert '"native"' not in journal.read_text(encoding="utf-8")


def test_settings_are_recorded_and_the_run_repeats_from_its_study_file(sort, tmp_path):
    name = write_diarist(sort, tmp_path)
    word = {
        "a b": [1, 2.5, True, "é'\"\n"],
        "c": {"d": {}, "prompt": "\nSo.\\" * 300},
        "e": [{"f": "x" * 100}] * 2,
    }
    options = ["--agent-setting", f"word={json.dumps(word)}", "--deadline", 50]
    assert run_tiny(name, tmp_path, *options).returncode == 0
    changed = run_tiny(name, tmp_path, "--agent-setting", "word=2", "--deadline", 50)
    assert (changed.returncode, "settings.word was" in changed.stderr) == (2, True)
    again = alienbench("run", "--study", "run/study.toml", "--out", "again", cwd=tmp_path)
    assert again.returncode == 0, again.stderr
    assert remembered(tmp_path / "again")["autonomous", 0] == only([], 0, word)
    ((first,), (second,)) = (summary_of(tmp_path / out) for out in ("run", "again"))
    assert first["agent_settings"] == second["agent_settings"]
    assert (first["agent"], first["agent_settings"]["settings.word"]) == (second["agent"], word)


def test_a_study_file_has_one_agent_twice_and_the_command_line_overrides_it(sort, tmp_path):
    name = json.dumps(write_diarist(sort, tmp_path))
    (tmp_path / "study.toml").write_text(
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in TINY.items())
        + 'agent_settings = { word = "shared" }\n'
        + f'[[agents]]\nagent = {name}\nlabel = "one"\n'
        + f'[[agents]]\nAgent = {name}\nlabel = "two"\nsettings = {{ word = "own" }}\n'
        + '[[agents]]\nagent = "trusting"\n',
        encoding="utf-8",
    )

    def words(out, *options):
        done = alienbench("run", "--study", "study.toml", "--out", out, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        rows = summary_of(tmp_path / out)
        return {row["agent"]: row["agent_settings"].get("settings.word") for row in rows}

    assert words("a") == {"one": "shared", "two": "own", "trusting": None}
    assert words("b", "--agent", "two") == {"two": "own"}
    assert words("b", "--agent", "one") == {"one": "shared", "two": "own"}
    record = tomllib.loads((tmp_path / "b" / "study.toml").read_text(encoding="utf-8"))
    assert [entry["label"] for entry in record["agents"]] == ["two", "one"]
    typed = words("c", "--agent-setting", "word=False")
    assert typed == {"one": False, "two": False, "trusting": None}


def test_a_wrong_setting_is_found_before_anything_is_written(sort, tmp_path):
    done = run_tiny(write_diarist(sort, tmp_path), tmp_path, "--agent-setting", "wrod=1")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert ("'wrod'" in done.stderr, (tmp_path / "run").exists()) == (True, False)


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"agent_settings": ["word"]}, "NAME=VALUE"),
        ({"agent_settings": ["word=1", "word=2"]}, "given twice"),
        ({"agent_settings": ["word=null"]}, "must be text, a number"),
        ({"agent_settings": ["word=.5"]}, "neither JSON nor plain text"),
        ({"agent_settings": ["word=['a']"]}, "neither JSON nor plain text"),
        ({"agents": ["ag.py"], "agent_settings": {"a": 1}}, "Name your own as"),
        ({"agent_settings": {"word": {1: 2}}}, "must be text, a number"),
        ({"agent_settings": {"api_key": "abc"}}, "looks like a secret"),
        ({"agent_settings": {"word": [KEY]}}, "looks like a secret"),
        ({"agent_settings": {"word": "http://me:pw@host/"}}, "looks like a secret"),
        ({"agents": [f"cmd:true {KEY}"]}, "cannot hold the value of MY_API_KEY"),
        ({"agents": ["trusting"], "agent_settings": {"a": 1}}, "needs an --agent of your own"),
        ({"agents": [{"agent": "trusting", "label": "x"}]}, "takes no label"),
        ({"agents": [{"agent": "mine:Agent", "label": "scientist"}]}, "is a built-in agent"),
        ({"agents": [{"agent": "mine:Agent", "deadline": 0}]}, "above 0"),
        ({"agents": ["cmd:true a", "cmd:true b"]}, "give each a label"),
        ({"agents": ["cmd:true", "mine:Agent"], "price": [1, 2]}, "one --price"),
    ],
)
def test_bad_keys_are_refused_without_quoting_a_secret(keys, told, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    with pytest.raises(InputError, match=told) as raised:
        run(TINY | {"agents": ["mine:Agent"]} | keys, out=tmp_path / "run")
    assert KEY not in str(raised.value)
