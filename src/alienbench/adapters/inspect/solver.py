"""Driving one episode with the eval's model."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from inspect_ai.log import transcript
from inspect_ai.model import get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect, span

from alienbench.adapters.inspect.caller import InspectCaller
from alienbench.adapters.inspect.samples import world_of
from alienbench.adapters.inspect.scoring import Tally
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Answer, Milestone, Question
from alienbench.protocol.messages import ToolResult, cache_key
from alienbench.protocol.settings import Arm, Settings

# Inspect's connections go to whoever asked first. A whole exam in their queue would keep other
# trajectories waiting until the provider's cache had forgotten them.
_COPIES_AT_ONCE = 16


@solver
def trajectory(settings: dict[str, Any], arm: str, keeps_tool: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        tally = state.store_as(Tally)
        try:
            world = world_of(state.metadata)
            state.metadata["fingerprint"] = world.fingerprint
            episode = Episode(world, Settings(**settings), Arm(arm))
            key = cache_key(world.fingerprint, arm, state.epoch)
            await _run(episode, InspectCaller(get_model(), key, keeps_tool), state, tally)
        except Exception as error:
            tally.cause = getattr(error, "provider_message", None) or str(error) or repr(error)
            raise
        tally.complete = True
        return state

    return solve


async def _run(episode: Episode, caller: InspectCaller, state: TaskState, tally: Tally) -> None:
    probed = False
    while episode.exploring:
        move = episode.step() or await caller.ask(episode.conversation)
        episode.record(move)
        state.messages = caller.messages(episode.conversation)
        probed |= isinstance(move, ToolResult) and move.ran
        if isinstance(move, Milestone) and move.milestone in episode.milestones:
            name = f"M{move.milestone}"
            async with span(f"exam {name}"):
                answers = await _exam(episode, caller, episode.questions(move.milestone))
            tally.exams = tally.exams | {name: Counter(answer.outcome.value for answer in answers)}
    could_probe = episode.tool and episode.arm.has_rounds and episode.settings.rounds
    tally.no_probe_ran = bool(could_probe and not probed)


async def _exam(episode: Episode, caller: InspectCaller, questions: list[Question]) -> list[Answer]:
    answers: list[Answer] = []

    async def examine(waiting: Iterable[Question]) -> None:
        for question in waiting:
            while not episode.is_answered(question):
                turn = await caller.ask(episode.copy_for(question), question)
                episode.record(judged := episode.judge(question, turn))
                if isinstance(judged, Answer):
                    answers.append(judged)
                    verdict = {"outcome": judged.outcome.value, "reason": judged.reason}
                    transcript().info(question.model_dump() | verdict, source="alienbench")

    # One copy first, so that the others find their prefix in the provider's cache.
    await examine(questions[:1])
    rest = iter(questions[1:])
    workers = min(len(questions) - 1, caller.config.max_connections or _COPIES_AT_ONCE)
    await collect(*(examine(rest) for _ in range(workers)))
    return answers
