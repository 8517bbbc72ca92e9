"""A user's own agent, named as `package.module:Class`."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from alienbench.agents.agent import AgentSpec, FatalError
from alienbench.agents.custom.source import import_current
from alienbench.agents.custom.threads import in_other_loop, in_thread
from alienbench.agents.plain import briefing_of, evidence_of, forced_turn, probing_turn
from alienbench.core.errors import InputError, described, unknown
from alienbench.core.explorer import Explorer
from alienbench.core.world import fingerprint_of
from alienbench.protocol.messages import Conversation, Stop, Turn


def custom_spec(name: str, deadline: float | None = None, source: str | None = None) -> AgentSpec:
    """Load a user's agent. A worker passes `source`, the recorded hash that it must match."""
    explorer, hashes = _load(name)
    agent = _CustomAgent(name, explorer, deadline)
    found = fingerprint_of(hashes)[:12]
    if source not in (None, found):
        raise InputError(f"the source of {name} is not the one with which the run began")
    settings = {"source": found} | ({} if deadline is None else {"deadline": deadline})
    remake = partial(custom_spec, name, deadline, found)
    return AgentSpec(name, lambda world: agent, settings, remake=remake)


class _CustomAgent:
    def __init__(self, name: str, explorer: Callable[[], Explorer], deadline: float | None) -> None:
        self._name = name
        self._explorer = explorer
        self._deadline = deadline

    async def respond(self, conversation: Conversation) -> Turn:
        try:
            async with asyncio.timeout(self._deadline):
                return await self._turn(conversation)
        except TimeoutError:
            return Turn(stop=Stop.OUT_OF_TIME)

    async def _turn(self, conversation: Conversation) -> Turn:
        seen = briefing_of(conversation), evidence_of(conversation)
        if question := conversation.question:
            return Turn(text=await self._call("answer", *seen, question.text) or "")
        if turn := forced_turn(conversation):
            return turn
        return probing_turn(conversation, await self._call("probe", *seen))

    async def _call(self, method: str, *arguments: Any) -> str | None:
        def call() -> Any:
            with self._faults_in(method):
                # A new instance each time, so that no task can reach a later probe or answer.
                return getattr(self._explorer(), method)(*arguments)

        async def finish(begun: Awaitable[Any]) -> Any:
            with self._faults_in(method):
                return await begun

        result = await in_thread(call)
        if inspect.isawaitable(result):
            result = await in_other_loop(finish(result))
        if result is not None and not isinstance(result, str):
            raise FatalError(f"{self._name}.{method} gave {type(result).__name__}, not text")
        return result

    @contextmanager
    def _faults_in(self, method: str) -> Iterator[None]:
        """Turn an exception in the agent's code into a `FatalError`, so that it is never scored."""
        try:
            yield
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            raise FatalError(f"{self._name}.{method} raised {described(error)}") from None


def _load(name: str) -> tuple[Callable[[], Explorer], dict[str, str]]:
    """Return the class, and the hashes of its source."""
    module_name, _, class_name = name.rpartition(":")
    if not all(
        part.isidentifier() for part in [*module_name.split("."), class_name]
    ) or module_name.endswith(".py"):
        raise InputError(f"an agent of your own is named as package.module:Class, not {name!r}")
    if module_name == "__main__":  # it has no source that a run could record, or a worker import
        raise InputError(
            f"put {class_name} in a module of its own, and name it module:{class_name}"
        )
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module, hashes = import_current(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {module_name}: {described(error)}") from None
    classes: dict[str, Any] = {
        key: value for key, value in vars(module).items() if inspect.isclass(value)
    }
    if class_name not in classes:
        raise unknown(f"class in {module_name}", class_name, classes)
    for method in ("probe", "answer"):
        if not callable(getattr(classes[class_name], method, None)):
            raise InputError(f"{name} has no method {method}: see alienbench.Explorer")
    return classes[class_name], hashes
