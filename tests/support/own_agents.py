"""One diarist, as a stateful class and as a command. Its answer is all that it remembers."""

import importlib
import json
import shlex
import sys
from textwrap import dedent

from alienbench.protocol.events import Answer
from alienbench.runs.storage.folder import RunFolder
from support.common import alienbench

# Each method notes what it saw. The hook lets a test spend, fail or hang at a chosen call.
_DIARY = """
import json, os, sys, time

def note(diary, method, evidence, word):
    diary.append(f"{method} {len(evidence)}")
    HOOK
    return {"probe": f"EMIT({len(diary)})", "answer": json.dumps([word, diary])}.get(method)
"""
_CLASS = """
from alienbench import record_usage as spend

class Agent:
    stateful = True
    def __init__(self, word="plain"):
        self.diary, self.word = [], word
    def probe(self, briefing, evidence):
        return note(self.diary, "probe", evidence, self.word)
    async def reflect(self, briefing, evidence):
        note(self.diary, "reflect", evidence, self.word)
    def answer(self, briefing, evidence, task):
        return note(self.diary, "answer", evidence, self.word)
"""
_COMMAND = """
def spend(**usage):
    print(json.dumps({"usage": usage}), flush=True)

for call in map(json.loads, sys.stdin):
    word, diary, reply = call["settings"].pop("word", "plain"), call.get("state") or [], None
    if call["settings"]:
        print(json.dumps({"error": f"unknown setting {min(call['settings'])!r}"}))
    elif call["method"] != "check":
        reply = note(diary, call["method"], call["evidence"], word)
    print(json.dumps({"reply": reply, "state": diary}))
"""
PYTHON = f"cmd:{shlex.quote(sys.executable)} -I -S"  # which starts in a few milliseconds
NAMES = {"class": "mine:Agent", "command": f"{PYTHON} mine.py"}
TINY = {"worlds": ["aliencode-tiny:1"], "rounds": 2, "probes": 2, "tasks": 2, "answers": 1}
TINY |= {"trajectories": 1, "rule_reports": False}
EXPLORED = ["probe 0", "probe 1", "reflect 2", "probe 2", "probe 3", "reflect 4"]


def write_diarist(sort, folder, hook="pass"):
    """Return its name, which holds in `folder`."""
    hook = dedent(hook).strip().replace("\n", "\n    ")
    source = _DIARY.replace("HOOK", hook) + (_CLASS if sort == "class" else _COMMAND)
    (folder / "mine.py").write_text(source, encoding="utf-8")
    return NAMES[sort]


def run_tiny(name, folder, *options, out="run", env=None, **sizes):
    keys = TINY | sizes
    words = ["--no-rule-reports", *(x for world in keys["worlds"] for x in ("--world", world))]
    words += [x for key, value in keys.items() if type(value) is int for x in (f"--{key}", value)]
    return alienbench("run", "--agent", name, *words, "--out", out, *options, cwd=folder, env=env)


def remembered(out):
    """Return the distinct answers of each exam, by arm and milestone."""
    found = {}
    for journal in RunFolder(out).journals():
        for event in (event for event in journal.events() if isinstance(event, Answer)):
            replies = found.setdefault((journal.header.arm.value, event.question.milestone), [])
            if (reply := event.reply and json.loads(event.reply)) not in replies:
                replies.append(reply)
    return found


def forget_imports():
    for name in [name for name in sys.modules if name.partition(".")[0] in ("mine", "kit")]:
        del sys.modules[name]
    importlib.invalidate_caches()
