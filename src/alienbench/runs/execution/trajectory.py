"""Driving one episode: each event is journalled before it takes effect."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial
from typing import Protocol

from alienbench.agents.agent import Agent
from alienbench.agents.chat.turns import advice_after
from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld
from alienbench.core.world import World
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Event, Fault, Milestone, Prices, Question, Reply
from alienbench.protocol.messages import Conversation, ToolResult, Turn, Usage, cache_key
from alienbench.runs.execution.caller import Caller, Prefix
from alienbench.runs.execution.progress import Progress
from alienbench.runs.storage.journal import Header, usage_of
from alienbench.worlds.kinds import PluginError, blaming_plugin


def count(event: Event, progress: Progress) -> None:
    progress.answered += isinstance(event, Reply)
    progress.probes += isinstance(event, ToolResult) and event.probe is not None
    if usage := usage_of(event):
        progress.cost += usage.cost or 0.0
    elif isinstance(event, Prices):
        progress.cost += sum(event.costs.values())


class WritableJournal(Protocol):
    """What a running trajectory needs of its journal, which another process may keep."""

    @property
    def header(self) -> Header: ...

    def events(self) -> Iterator[Event]: ...

    def write(self, event: Event) -> None: ...

    def sync(self) -> None: ...


class _AbandonedError(Exception):
    pass


class TrajectoryRunner:
    def __init__(
        self,
        journal: WritableJournal,
        world: World,
        agent: Agent,
        caller: Caller,
        progress: Progress,
        commands: Executor,
    ) -> None:
        self.journal, header = journal, journal.header
        self.episode = Episode(world, header.settings, header.arm, header.briefing)
        self.agent, self.caller, self.progress = agent, caller, progress
        self.commands = commands
        self.is_abandoned = False
        self.cache_key = cache_key(header.fingerprint, header.agent, header.arm.value, header.index)

    async def run(self) -> None:
        """Run the trajectory. Each exam starts at its milestone, and overlaps the later rounds."""
        self.catch_up()
        async with asyncio.TaskGroup() as exams:
            for milestone in self.episode.milestones:
                self.start_exam(milestone, exams)
            while self.episode.exploring and (move := await self.next_move()):
                self.record(move)
                if usage_of(move):
                    self.journal.sync()  # not in a thread, or an exam would take the next call
                if isinstance(move, Milestone):
                    self.start_exam(move.milestone, exams)

    async def make_one_call(self) -> None:
        """Run the trajectory up to the agent's next turn, or its next answer, and no further."""
        self.catch_up()
        while self.episode.exploring:
            if move := await self.next_move():
                self.record(move)
            if move is None or isinstance(move, Turn):
                self.journal.sync()
                return
        for question in self.episode.questions()[:1]:
            await self.examine(question, Prefix())

    def catch_up(self) -> None:
        for event in self.journal.events():
            self.episode.record(event)

    async def next_move(self) -> Event | None:
        try:
            with blaming_plugin(self.episode.world.kind):
                move = await self.step()
            if move:
                return move
        except PluginError as error:
            self.abandon(error)
            return None
        except InputError as error:  # the world's command is gone, which is not the agent's doing
            self.progress.stop(str(error))
            return None
        return await self.ask(None, Prefix())

    async def step(self) -> Event | None:
        """Return the harness's next move. Run a command in a thread, so that calls can go on."""
        world = self.episode.world
        if not isinstance(world, ExternalWorld):
            return self.episode.step()
        move = await asyncio.get_running_loop().run_in_executor(self.commands, self.episode.step)
        if isinstance(move, ToolResult) and move.result and not move.ran:
            self.progress.warn(f"a probe in {world.name} was answered with: {move.result}")
        return move

    def start_exam(self, milestone: int, exams: asyncio.TaskGroup) -> None:
        prefix = Prefix()
        for question in self.episode.questions(milestone):
            exams.create_task(self.examine(question, prefix))

    async def examine(self, question: Question, prefix: Prefix) -> None:
        while not self.episode.is_answered(question):
            if (turn := await self.ask(question, prefix)) is None:
                return
            try:
                with blaming_plugin(self.episode.world.kind):
                    judged = self.episode.judge(question, turn)
            except PluginError as error:
                self.record_fault(question, str(error), turn.usage)
                self.abandon(error)
                return
            self.record(judged)
            if usage_of(judged):
                await asyncio.to_thread(self.journal.sync)  # other calls go on meanwhile

    def abandon(self, error: PluginError) -> None:
        """Start no more calls for this trajectory. Those in other worlds go on."""
        self.is_abandoned = True
        self.progress.warn(f"giving up a trajectory in {self.episode.world.name}: {error}")

    def record(self, event: Event) -> None:
        self.journal.write(event)
        self.episode.record(event)
        count(event, self.progress)

    def record_fault(self, question: Question | None, cause: str, usage: Usage | None) -> None:
        self.record(Fault(question=question, cause=cause, usage=usage))
        if usage:
            self.journal.sync()

    async def ask(self, question: Question | None, prefix: Prefix) -> Turn | None:
        """Return the agent's next turn on a question, or with None its next exploring turn."""

        @cache
        def conversation() -> Conversation:
            if self.is_abandoned:  # while this call waited for its turn
                raise _AbandonedError
            said = self.episode.copy_for(question) if question else self.episode.conversation
            return replace(said, cache_key=self.cache_key)

        on_fault = partial(self.record_fault, question)
        try:
            turn = await self.caller.ask(self.agent, conversation, prefix, on_fault)
        except _AbandonedError:
            return None
        if self.caller.refusal:
            self.progress.not_admitted[self.journal.header.agent] = self.caller.refusal
        if turn and (advice := advice_after(turn, conversation(), "--tools text")):
            self.progress.warn(f"{self.journal.header.agent} {advice}")
        return turn
