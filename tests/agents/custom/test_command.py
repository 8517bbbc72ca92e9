"""What is particular to an agent that is a command. These are written for the shell."""

import json
import os
import signal
from contextlib import chdir

import psutil
import pytest
from support.common import alienbench, summary_of, world_named
from support.forked import Forked
from support.own_agents import run_tiny
from support.workers import is_gone, wait_until

pytestmark = pytest.mark.usefixtures("quick_runs")

NAME = "cmd:./agent.sh"
(TASK, *_) = world_named("aliencode-tiny:1").tasks
RIGHT = """printf '%s\\n' "$(cat "$(dirname "$0")/right.json")" """


def write(folder, when_asked):
    """Write an agent that makes no probe, and runs some shell code for each answer."""
    (folder / "right.json").write_text(json.dumps({"reply": TASK.reference}), encoding="utf-8")
    script = f"""#!/bin/sh
        case "$(cat)" in
        *'"method": "answer"'*) {when_asked} ;;
        *) echo '{{"reply": null}}' ;;
        esac"""
    (folder / "agent.sh").write_text(script, encoding="utf-8")
    (folder / "agent.sh").chmod(0o755)


def exam(folder, when_asked, *options):
    write(folder, when_asked)
    done = run_tiny(NAME, folder, *options, rounds=0, tasks=10)
    return done, summary_of(folder / "run")[0]


@pytest.mark.parametrize(
    "script",
    [
        RIGHT,
        f"""echo 'a banner'; echo '{{"level": 30, "error": "retrying"}}'; """
        f"printf '\\377\\n'; echo log >&2; {RIGHT}",
        f"""{RIGHT} | tr -d '\\n'""",
        f"""printf '\\357\\273\\277%s\\r\\n' "$({RIGHT})" """,
        f"{RIGHT}; sleep 999",
        f"sleep 999 & {RIGHT}",
        f"[ -e notes ] && exit 1; touch notes; {RIGHT}",
    ],
    ids=["plain", "logs", "no line end", "windows", "lingers", "leaves a child", "writes a file"],
)
def test_a_reply_is_graded(script, tmp_path):
    done, row = exam(tmp_path, script, "--concurrency", 10)
    assert (done.returncode, row["milestones"]) == (0, [10]), done.stderr
    assert not (tmp_path / "notes").exists()


@pytest.mark.parametrize(
    ("script", "told"),
    [
        (f"{RIGHT}; exit 3", "ended with status 3"),
        ("kill -SEGV $$", "was killed: Segmentation fault"),
        ("printf 'Error: \\033[2Jbad\\n  at x\\nNode.js v20\\n' >&2; exit 1", "Error: \\x1b[2Jbad"),
        ("""echo '{"answer": "x"}'""", '"reply" and is all on one line: {"answer"'),
        ("""echo '{"reply": "x", "sate": 1}'""", "did you mean 'state'?"),
        ("""echo '{"state": 1}'""", "belongs on the line"),
        ("""echo '{"reply": 5}'""", "must be text or null"),
        ("""echo '{"error": "no quota"}'""", "failed: no quota"),
        (f"{RIGHT}; {RIGHT}", "replied twice"),
        ("head -c 40000000 /dev/zero", "wrote more than"),
    ],
)
def test_a_crash_or_a_broken_reply_is_a_missing_answer(script, told, tmp_path):
    write(tmp_path, script)
    done = run_tiny(NAME, tmp_path, rounds=0, tasks=1)
    (row,) = summary_of(tmp_path / "run")
    assert (done.returncode, row["milestones"], row["tally"]["answers_missing"]) == (1, [None], 1)
    assert told in done.stderr


def test_only_the_users_own_deadline_costs_a_point(tmp_path, monkeypatch):
    monkeypatch.setattr("alienbench.agents.custom.command._SECONDS_A_CALL", 0.1)
    done, row = exam(tmp_path, "sleep 999")
    assert (row["tally"]["answers_missing"], "give --deadline" in done.stderr) == (10, True)
    (other := tmp_path / "other").mkdir()
    assert exam(other, "sleep 999", "--deadline", 0.1)[1]["tally"]["outcomes"]["out_of_time"] == 10


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("cmd:", "give a command"),
        ("cmd:no-such-program", "cannot be started: no-such-program"),
        ("cmd:sh 'a", "No closing quotation"),
        ("cmd:sh agent.sh > log", "no shell reads"),
        ("cmd:./right.json", "Permission denied"),
        ("cmd:cat typo.sh", "It starts in an empty folder"),
        ("cmd:true", '"reply" and is all on one line'),
        ("./agent.sh", "unknown agent"),
        ("""cmd:sh -c 'echo >> $0; echo {\\"reply\\":0}' right.json""", "its path as a setting"),
    ],
)
def test_a_command_that_cannot_work_is_found_before_the_run(name, told, tmp_path):
    write(tmp_path, RIGHT)
    done = run_tiny(name, tmp_path)
    assert (done.returncode, done.stderr.count("\n"), told in done.stderr) == (2, 1, True)
    assert not (tmp_path / "run").exists()


def test_an_edited_script_is_another_system_also_during_a_run(tmp_path):
    done, row = exam(tmp_path, f'echo >> "$0"; {RIGHT}', "--concurrency", 1)
    assert ("agent.sh has changed" in done.stderr, row["answers_given"]) == (True, [1])
    assert "before its source changed" in run_tiny(NAME, tmp_path, rounds=0, tasks=10).stderr


def test_its_paths_start_from_the_study_file_and_its_arguments_are_not_published(tmp_path):
    (home := tmp_path / "my study").mkdir()
    write(home, RIGHT)
    study = 'agent = "cmd:sh agent.sh --user=a,private"\nworld = "aliencode-tiny:1"\nrounds = 0'
    (home / "study.toml").write_text(f"{study}\ntasks = 1\ntrajectories = 1", encoding="utf-8")
    done = alienbench("run", "--study", "my study/study.toml", "--out", "run", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert alienbench("report", "run", "--out", "report", cwd=tmp_path).returncode == 0
    published = b"".join(path.read_bytes() for path in tmp_path.glob("report/publish/*.*"))
    assert (b"cmd:agent.sh" in published, b"private" in published) == (True, False)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_it_does_not_outlive_the_run(ending, tmp_path):
    write(
        tmp_path,
        f"sleep 999 & echo $! $PWD > {tmp_path}/at.new; mv {tmp_path}/at.new {tmp_path}/at; wait",
    )
    sizes = ["--rounds", 0, "--tasks", 1, "--answers", 1, "--trajectories", 1, "--no-rule-reports"]
    with chdir(tmp_path):
        run = Forked("run", "--agent", NAME, "--world", "aliencode-tiny:1", *sizes)
    wait_until((tmp_path / "at").exists)
    pid, folder = (tmp_path / "at").read_text(encoding="utf-8").split()
    child = psutil.Process(int(pid))
    os.kill(run.pid, ending)
    run.wait()
    wait_until(lambda: is_gone(child) and not os.path.exists(folder))  # noqa: PTH110
