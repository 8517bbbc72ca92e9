"""Reading a model's tool calls, and mending them so that they can be sent back."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from inspect_ai.tool import ToolCall as Given

from alienbench.agents.model.redaction import Redactor
from alienbench.core.wording import clipped
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, ToolCall, Turn

# Inspect keeps arguments that it could not parse only in its complaint.
_QUOTED = re.compile(r"arguments:\n\n(\{.*\})\n\nError details", re.DOTALL)


def read_calls(
    given: Sequence[Given], conversation: Conversation
) -> tuple[list[ToolCall], list[Given]]:
    """What the harness is to do, and the calls as the history will hold them."""
    turns = (message for message in conversation.messages if isinstance(message, Turn))
    taken = {call.id for turn in turns for call in turn.calls}
    calls, mended = [], []
    for call in given:
        call_id, arguments = _claim(call.id, taken), _arguments(call)
        name = call.function.removeprefix("functions.")
        calls.append(_read(call_id, name, arguments, conversation.tool))
        name = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64] or "unknown"
        mended.append(
            replace(call, id=call_id, function=name, arguments=arguments or {}, parse_error=None)
        )
    return calls, mended


def _claim(wanted: str | None, taken: set[str]) -> str:
    if not wanted or not wanted.strip() or wanted in taken:
        # Nine letters and digits, which the strictest chat templates demand.
        fresh = (f"call{number:05d}" for number in count(len(taken) + 1))
        wanted = next(each for each in fresh if each not in taken)
    taken.add(wanted)
    return wanted


def _arguments(call: Given) -> dict[str, Any] | None:
    """Line breaks left raw in a string are readable."""
    arguments = None if call.parse_error else call.arguments
    if quoted := _QUOTED.search(call.parse_error or ""):
        with suppress(ValueError, RecursionError):
            found = json.loads(quoted[1], strict=False)
            # Flat ones only: Inspect also refuses those that are too deep for its log.
            arguments = found if all(isinstance(each, str) for each in found.values()) else None
    sendable: dict[str, Any] | None = Redactor([]).document(arguments)
    return sendable


def _read(call_id: str, name: str, arguments: dict[str, Any] | None, tool: Tool | None) -> ToolCall:
    if tool is None or name != tool.name:
        return ToolCall(id=call_id, problem=f"there is no tool named {clipped(name)!r}")
    if tool.argument is None:
        return ToolCall(id=call_id)
    if arguments is None:
        return ToolCall(id=call_id, problem="the arguments are not a whole JSON object")
    probe = arguments.get(tool.argument)
    if probe is None or isinstance(probe, str):
        return ToolCall(id=call_id, probe=probe)
    return ToolCall(id=call_id, problem=f"the argument {tool.argument} must be a string")
