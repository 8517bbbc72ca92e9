"""Agents whose scores and flaws are known, and a way to run them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from alienbench import World, save_world
from alienbench.agents.agent import AgentSpec
from alienbench.agents.builtin import BUILT_IN
from alienbench.core.wording import fenced
from alienbench.protocol.messages import Conversation, ToolCall, Turn
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder
from support.common import world_named


@dataclass(frozen=True)
class Scripted:
    respond: Callable[[Conversation], Awaitable[Turn]]


def run(path: Path, worlds: list[str], *specs: AgentSpec, **study) -> RunFolder:
    folder = RunFolder(path)
    for name in worlds:
        if not folder.world_path(name).exists():
            save_world(world_named(name), folder.world_path(name))
    plan = make_plan(Study(worlds, specs, **study), folder)
    plan.write()
    asyncio.run(execute(plan, CallLimits(retries=0), Progress()))
    return folder


def answering(name: str, reply: Callable[[World, int, Conversation], Turn], **settings):
    """It never probes. `reply` is given the task's place in the world's list."""

    def for_world(world: World) -> Scripted:
        places = {task.prompt: place for place, task in enumerate(world.tasks)}

        async def respond(conversation: Conversation) -> Turn:
            if conversation.question and conversation.question.text in places:
                return reply(world, places[conversation.question.text], conversation)
            return Turn(text="Nothing to say.", ends_round=True)

        return Scripted(respond)

    return AgentSpec(name, for_world, settings)


def knowing(name: str, tasks: dict[str, int], **settings) -> AgentSpec:
    """In each world it solves the first so many tasks, and gives no answer to the rest."""

    def reply(world: World, place: int, _: Conversation) -> Turn:
        known = place < tasks[world.name]
        return Turn(text=fenced(world.tasks[place].reference) if known else "")

    return answering(name, reply, **settings)


def bad_prober(world: World) -> Scripted:
    """The scientist, but every probe repeats a worked example."""
    scientist = BUILT_IN["scientist"](world)
    probe = next(example.probe for example in world.examples if world.probe(example.probe).ran)

    async def respond(conversation: Conversation) -> Turn:
        if conversation.closed_book:
            return await scientist.respond(conversation)
        if not conversation.probes_left:
            return Turn(ends_round=True)
        return Turn(calls=(ToolCall(id="call", probe=probe),))

    return Scripted(respond)


def bad_inferrer(world: World) -> Scripted:
    """It probes as the scientist does, and goes on believing the manual."""
    scientist, trusting = BUILT_IN["scientist"](world), BUILT_IN["trusting"](world)
    return Scripted(lambda c: (trusting if c.closed_book else scientist).respond(c))


def bad_user(world: World) -> Scripted:
    """It states every rule, and answers naively."""
    rest, report = bad_inferrer(world), world.rule_report()

    async def respond(conversation: Conversation) -> Turn:
        if conversation.question and conversation.question.role == "report":
            return Turn(text=report.reference)
        return await rest.respond(conversation)

    return Scripted(respond)
