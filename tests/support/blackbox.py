"""Small worlds around sed, cat and sh, which start far sooner than Python does."""

import asyncio
import json
from contextlib import suppress

import psutil

from alienbench.agents.agent import AgentSpec
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.protocol.messages import ToolCall, Turn
from alienbench.protocol.settings import Settings
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.loading import load_for_probing
from support.workers import is_gone, wait_until

SMALL = Settings(rounds=2, probes=2, answers=1, tasks=2)
INPUTS = [f"{word} {n}" for word in ("odd", "même") for n in range(10)]
CHANGED = {"command": ["sed", "s/odd/ODD/"], "documented": ["cat"]}


def recipe(folder, lines=INPUTS, **keys):
    folder.mkdir(parents=True, exist_ok=True)
    keys = {"manual": "spec.md", "inputs": "inputs.txt"} | (keys or CHANGED)
    files = {
        "spec.md": "It prints its input, café and all.\n",
        keys["inputs"]: "\n".join(lines) + "\n",
        "tool.toml": "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "tool.toml"


def script(text):
    return ["sh", "-c", text]


def wrapped(folder, command, lines=("x", "y\nz"), **keys):
    """A world to probe, with no tasks. Its probes may have several lines."""
    lines = [json.dumps(line) for line in lines]
    return load_for_probing(str(recipe(folder, lines, inputs="in.jsonl", command=command, **keys)))


def write_files(folder, **texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        if text.startswith("#!"):
            (folder / name).chmod(0o755)


def assert_ends(pid):
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(int(pid))
        wait_until(lambda: is_gone(process), seconds=30)


class Prober:
    """Sends its probes in turn, and answers every task as the changed command does."""

    def __init__(self, probes=("odd one",)):
        self.probes = probes

    async def respond(self, conversation):
        if question := conversation.question:
            line = question.text.split("```")[1].strip()
            return Turn(text=f"```\nOUTPUT:\n{line.replace('odd', 'ODD')}\n```")
        sent = sum(len(m.calls) for m in conversation.messages if isinstance(m, Turn))
        if conversation.probes_left and sent < len(self.probes):
            return Turn(calls=(ToolCall(id=str(sent), probe=self.probes[sent]),))
        return Turn(ends_round=True)


def spec(agent=None):
    return AgentSpec("prober", lambda world: agent or Prober())


def plan_of(path, out, specs=None, **study):
    study = {"trajectories": 1, "settings": SMALL} | study
    return make_plan(Study([str(path)], specs or [spec()], **study), RunFolder(out))


def carry_out(plan):
    """What the run said on the way, and its progress."""
    said = []
    progress = Progress(notify=said.append)
    plan.write()
    asyncio.run(execute(plan, CallLimits(), progress))
    return said, progress


def results_of(out):
    return analyse(read_runs([RunFolder(out)]))
