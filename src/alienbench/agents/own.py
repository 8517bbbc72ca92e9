"""A user's own agent, named as `package.module:Class`."""

import asyncio
import inspect
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from alienbench.agents.agent import Contestant, FatalError
from alienbench.agents.plain import briefing_of, evidence_of, forced_turn, probing_turn
from alienbench.core.errors import InputError, unknown
from alienbench.core.explorer import Explorer
from alienbench.core.wording import clipped
from alienbench.protocol.messages import Conversation, Turn


def own_contestant(name: str) -> Contestant:
    agent = _OwnAgent(name, _load(name))
    return Contestant(name, lambda world: agent, remake=partial(own_contestant, name))


class _OwnAgent:
    def __init__(self, name: str, explorer: Callable[[], Explorer]) -> None:
        self._name = name
        self._explorer = explorer

    async def respond(self, conversation: Conversation) -> Turn:
        seen = briefing_of(conversation), evidence_of(conversation)
        if question := conversation.question:
            return Turn(text=await self._call("answer", *seen, question.text) or "")
        if turn := forced_turn(conversation):
            return turn
        return probing_turn(conversation, await self._call("probe", *seen))

    async def _call(self, method: str, *arguments: Any) -> str | None:
        """A fault in the agent's code stops the run. It is never scored as a wrong answer."""
        try:
            # A new instance each time, so that no task can reach a later probe or answer.
            result = await asyncio.to_thread(lambda: getattr(self._explorer(), method)(*arguments))
            result = await result if inspect.isawaitable(result) else result
        except (Exception, SystemExit) as error:
            raise FatalError(f"{self._name}.{method} raised {_described(error)}") from None
        if result is not None and not isinstance(result, str):
            raise FatalError(f"{self._name}.{method} gave {type(result).__name__}, not text")
        return result


def _load(name: str) -> Callable[[], Explorer]:
    module_name, _, class_name = name.rpartition(":")
    if not all(
        part.isidentifier() for part in [*module_name.split("."), class_name]
    ) or module_name.endswith(".py"):
        raise InputError(f"an agent of your own is named as package.module:Class, not {name!r}")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = import_module(module_name)
    except Exception as error:
        raise InputError(f"cannot import {module_name}: {_described(error)}") from None
    classes: dict[str, Any] = {
        key: value for key, value in vars(module).items() if inspect.isclass(value)
    }
    if class_name not in classes:
        raise unknown(f"class in {module_name}", class_name, classes)
    for method in ("probe", "answer"):
        if not callable(getattr(classes[class_name], method, None)):
            raise InputError(f"{name} has no method {method}: see alienbench.Explorer")
    explorer: Callable[[], Explorer] = classes[class_name]
    return explorer


def _described(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_file()]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    if isinstance(error, ModuleNotFoundError | SyntaxError):
        place = ""
    return f"{type(error).__name__}: {clipped(' '.join(str(error).split()), 300)}{place}"
