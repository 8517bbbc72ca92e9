"""What the tests of the model agent share."""

import asyncio
import sys

import pytest

from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.spec import model_spec
from alienbench.cli import main
from alienbench.core.world import Tool
from alienbench.protocol import prompts
from alienbench.protocol.messages import Conversation, Prompt
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.loading import save_world
from support.common import world_named
from support.loopback import Call, Reply

KEY = "sk-test-0123456789abcdefXYZ"
TOOL = Tool("run_aliencode", "code", "Run a program.")
PROBE = Call(TOOL.name, {"code": "EMIT(1)"})
OPENING = Prompt(role="round", text="Round 1.")
SMALL = Settings(rounds=1, probes=2, answers=1, tasks=2, rule_reports=False)


def world():
    return world_named("aliencode:1")


def exploring(*said, tool=TOOL):
    return Conversation("The briefing.", tool, (OPENING, *said))


def closed_book(*said, tool=TOOL):
    shared = (*said, Prompt(role="exam", text=prompts.EXAM))
    task = Prompt(role="task", text="The task.")
    return Conversation("The briefing.", tool, (*shared, task), len(shared))


def ask(options: ModelOptions, conversation=None, **needs):
    """One attempt, by a new agent."""
    spec = model_spec(options, **needs)

    async def once():
        try:
            return await spec.for_world(None).respond(conversation or exploring())
        finally:
            await spec.close()

    return asyncio.run(once())


def in_turn(*outcomes):
    """A server's function that gives these, and then the last for ever."""
    waiting = list(outcomes)
    return lambda body: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def explorer(body):
    """A model for any wire format: it probes until the round is spent, and knows no answer."""
    sent = str(body)
    if prompts.EXAM in sent:
        return Reply("I do not know.", reasoning="Guessing.")
    if "No calls left" in sent:
        return Reply("Noted.", reasoning="Summing up.")
    return Reply("Let me see.", [PROBE], reasoning="Planning.")


def world_file(tmp_path):
    """Reading a world is much quicker than building it."""
    if not (path := tmp_path / "world.json").exists():
        save_world(world(), path)
    return str(path)


def plan_for(options, tmp_path, arms=(Arm.AUTONOMOUS,), settings=SMALL):
    study = Study([world_file(tmp_path)], [model_spec(options)], arms, 1, settings, same_model=True)
    return make_plan(study, RunFolder(tmp_path / "run"))


def run_model(options, tmp_path, concurrency=4, **study):
    """Starts or resumes a small run. Gives the events of all its journals, and its progress."""
    plan, progress = plan_for(options, tmp_path, **study), Progress()
    plan.write()
    asyncio.run(execute(plan, CallLimits(concurrency), progress))
    return [event for journal in plan.folder.journals() for event in journal.events()], progress


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]


def command(monkeypatch, capsys, *arguments):
    """The exit status, standard output and standard error of `alienbench`."""
    monkeypatch.setattr(sys, "argv", ["alienbench", *map(str, arguments)])
    with pytest.raises(SystemExit) as exit:
        main()
    return exit.value.code, *capsys.readouterr()
