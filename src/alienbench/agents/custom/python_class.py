"""An agent that is a Python class, named as `package.module:Class`."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeVar

from alienbench.agents.agent import FatalError
from alienbench.agents.custom.agent import Call
from alienbench.agents.custom.meter import Meter, metering, refusing_strays
from alienbench.agents.custom.secrets import without_secrets
from alienbench.agents.custom.sharing import SharedPlaces
from alienbench.agents.custom.snapshots import SnapshotError, Snapshots
from alienbench.agents.custom.source import import_current
from alienbench.agents.custom.threads import in_other_loop, in_thread, wait_in_thread
from alienbench.core.errors import InputError, described, unknown

_R = TypeVar("_R")
_ANSWERS_WATCHED = 32  # an agent that keeps tasks does so from the start
_ARGUMENTS = {
    "probe": ("briefing", "evidence"),
    "answer": ("briefing", "evidence", "task"),
    "reflect": ("briefing", "evidence"),
}


class AgentClass:
    """A user's class with its settings. It is made afresh for each call, unless it is stateful."""

    def __init__(self, name: str, settings: Mapping[str, Any], deadline: float | None) -> None:
        self.name, self.deadline, self._settings = name, deadline, settings
        self._class, self.hashes = _load(name)
        self.is_stateful = bool(getattr(self._class, "stateful", False))
        self.reflects = self.is_stateful and callable(getattr(self._class, "reflect", None))
        self._shared = SharedPlaces(self.hashes)
        self._answers_to_watch = _ANSWERS_WATCHED
        self._leak: str | None = None
        _refuse_other_settings(name, self._class, settings)

    @property
    def reflects_in_vain(self) -> bool:
        return not self.is_stateful and callable(getattr(self._class, "reflect", None))

    def new(self) -> Any:
        instance = self._class(**deepcopy(self._settings))
        # Without state it is made for every call, and a large table would be copied each time.
        self._shared.unshare(instance, only_empty=not self.is_stateful)
        return instance

    def check(self, snapshots: Snapshots | None) -> None:
        """Make an instance, and copy it if it is stateful. Raise `InputError` if that fails."""

        def make() -> Any:
            with self.running("__init__", Meter()):
                instance = self.new()
                return snapshots.load(snapshots.save(instance)) if snapshots else instance

        try:
            instance = wait_in_thread(make)  # as in a run, with no event loop around it
        except FatalError as error:
            raise InputError(str(error)) from None
        if getattr(instance, "stateful", False) and not self.is_stateful:
            raise InputError(f"{self.name}: put `stateful = True` in the body of the class")
        for method in ("probe", "answer", *["reflect"] * self.reflects):
            try:
                with suppress(ValueError):  # compiled code may have no signature
                    inspect.signature(getattr(instance, method)).bind(*_ARGUMENTS[method])
            except TypeError:
                wanted = ", ".join(("self", *_ARGUMENTS[method]))
                raise InputError(f"{self.name}.{method} must take ({wanted})") from None

    async def call(self, call: Call, meter: Meter) -> tuple[str | None, Any]:
        async with asyncio.timeout(self.deadline):
            # A new instance each time, so that no task can reach a later probe or answer.
            return await self.reply_of(self.new, call, meter), None

    async def reply_of(self, instance: Callable[[], Any], call: Call, meter: Meter) -> str | None:
        """Return the instance's reply. Stop the run if it keeps a task where others can read it."""
        task = call.task if self._answers_to_watch > 0 else None
        self._answers_to_watch -= call.task is not None
        before = self._shared.holding(task) if task else set()
        with refusing_strays():
            reply = None if self._leak else await self._ask(instance, call, meter)
        if task and (places := self._shared.holding(task) - before):
            self._leak = min(places)
        if self._leak:
            raise FatalError(
                f"{self.name} keeps an exam's task in `{self._leak}`, which all its calls share, "
                "so the book is open: set stateful = True, and make its notes in __init__"
            )
        return reply

    async def _ask(self, instance: Callable[[], Any], call: Call, meter: Meter) -> str | None:
        async def finish(begun: Awaitable[Any]) -> Any:
            with self.running(call.method, meter):
                return await begun

        arguments = [getattr(call, name) for name in _ARGUMENTS[call.method]]
        # Made and called in one thread, since what it opens may be tied to that, as with sqlite3.
        result = await self.run(
            call.method, lambda: getattr(instance(), call.method)(*arguments), meter
        )
        if inspect.isawaitable(result):
            result = await in_other_loop(finish(result))
        if result is None or isinstance(result, str):
            return result
        if call.method == "reflect":
            return None
        raise FatalError(f"{self.name}.{call.method} gave {type(result).__name__}, not text")

    async def run(self, method: str, work: Callable[[], _R], meter: Meter) -> _R:
        """Return the result of some of the user's code, from a thread of its own."""

        def watched() -> _R:
            with self.running(method, meter):
                return work()

        return await in_thread(watched)

    @contextmanager
    def running(self, method: str, meter: Meter) -> Iterator[None]:
        """Meter the agent's code. Turn an exception into a `FatalError`, which is never scored."""
        try:
            with metering(meter):
                yield
        except SnapshotError as error:
            raise FatalError(without_secrets(f"the state of {self.name} {error}")) from None
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            cause = described(error, without_secrets)
            raise FatalError(f"{self.name}.{method} raised {cause}") from None


class Instance:
    """A stateful class in one trajectory. One instance explores, and each answer gets a copy."""

    def __init__(self, agent: AgentClass, snapshots: Snapshots) -> None:
        self._agent, self._snapshots = agent, snapshots
        self.reflects = agent.reflects
        self._first_state: Any = None
        self._constructing = asyncio.Lock()
        self._idle: tuple[Any, Any] | None = None  # the exploring instance, and its state

    async def call(self, call: Call, meter: Meter) -> tuple[str | None, Any]:
        agent, is_exam = self._agent, call.method == "answer"
        async with asyncio.timeout(agent.deadline):
            state = call.state or await self._new_state(meter)
            instance = None if is_exam else self._take(state)
            if instance is None:
                instance = await agent.run(call.method, lambda: self._snapshots.load(state), meter)
            reply = await agent.reply_of(lambda: instance, call, meter)
        if is_exam:
            return reply, call.state
        self._idle = instance, await self._saved(instance, meter)
        return reply, self._idle[1]

    def _take(self, state: Any) -> Any:
        """Return the instance if it is in this state. A call that fails never puts it back."""
        idle, self._idle = self._idle, None
        return idle[0] if idle and idle[1] == state else None

    async def _new_state(self, meter: Meter) -> Any:
        async with self._constructing:
            if self._first_state is None:
                instance = await self._agent.run("__init__", self._agent.new, meter)
                # A copy explores too, so that it shares nothing, such as a default argument.
                self._first_state = await self._saved(instance, meter)
        return self._first_state

    async def _saved(self, instance: Any, meter: Meter) -> Any:
        return await self._agent.run("__getstate__", lambda: self._snapshots.save(instance), meter)


def _refuse_other_settings(name: str, agent: type, settings: Mapping[str, Any]) -> None:
    try:
        signature = inspect.signature(agent)
    except ValueError:  # compiled code may have none
        return
    parameters = signature.parameters.values()
    if all(each.kind is not each.VAR_KEYWORD for each in parameters):
        for setting in sorted(settings.keys() - signature.parameters.keys()):
            raise unknown(f"setting of {name},", setting, signature.parameters)
    try:
        signature.bind(**settings)
    except TypeError as error:
        raise InputError(f"cannot make {name}: {error}. Give it with --agent-setting") from None


def _load(name: str) -> tuple[type, dict[str, str]]:
    """Return the class, and the hashes of its source."""
    module_name, _, class_name = name.rpartition(":")
    if not all(
        part.isidentifier() for part in [*module_name.split("."), class_name]
    ) or module_name.endswith(".py"):
        raise InputError(
            f'an agent of your own is named as package.module:Class or "cmd:WORDS", not {name!r}'
        )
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
