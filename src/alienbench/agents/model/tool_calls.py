"""Reading a model's tool call, and mending it so that it can be sent back."""

import json
import re
from dataclasses import replace
from itertools import count
from typing import Any

from pydantic_ai.messages import ToolCallPart

from alienbench.agents.model.redaction import encodable
from alienbench.core.wording import clipped
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, ToolCall, Turn

UNREADABLE = "the arguments are not a whole JSON object"


class CallIds:
    """An id is kept if it is sound and new to the conversation."""

    def __init__(self, conversation: Conversation) -> None:
        turns = (message for message in conversation.messages if isinstance(message, Turn))
        self._taken = {call.id for turn in turns for call in turn.calls}

    def claim(self, wanted: str = "") -> str:
        # Where there is none, the library makes up a long one that some servers refuse.
        if not wanted.strip() or wanted in self._taken or wanted.startswith("pyd_ai_"):
            # Nine letters and digits, which the strictest chat templates demand.
            fresh = (f"call{number:05d}" for number in count(len(self._taken) + 1))
            wanted = next(each for each in fresh if each not in self._taken)
        self._taken.add(wanted)
        return wanted


def read_call(part: ToolCallPart, tool: Tool | None, ids: CallIds) -> tuple[ToolCall, ToolCallPart]:
    """What the harness is to do, and the call as the history will hold it."""
    call_id = ids.claim(part.tool_call_id)
    arguments = _arguments(part.args)
    name = part.tool_name.removeprefix("functions.")
    mended = replace(
        part,
        tool_name=re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64] or "unknown",
        args=_to_resend(part.args, arguments),
        tool_call_id=call_id,
    )
    probe = problem = None
    if tool is None or name != tool.name:
        problem = f"there is no tool named {clipped(name)!r}"
    elif tool.argument is None:
        pass
    elif arguments is None:
        problem = UNREADABLE
    elif tool.argument not in arguments:
        problem = f"the argument {tool.argument} is missing"
    elif isinstance(value := arguments[tool.argument], str):
        probe = encodable(value)
    else:
        problem = f"the argument {tool.argument} must be a string"
    return ToolCall(id=call_id, probe=probe, problem=problem), mended


def _arguments(given: Any) -> dict[str, Any] | None:
    """Line breaks left raw in a string are readable, and so is an object encoded twice."""
    for _ in range(2):
        if isinstance(given, str) and given.strip():
            try:
                given = json.loads(given, strict=False)
            except (ValueError, RecursionError):
                return None
    if given is None or (isinstance(given, str) and not given.strip()):
        return {}
    return given if isinstance(given, dict) else None


def _to_resend(given: Any, arguments: dict[str, Any] | None) -> str:
    """Valid JSON; and where it can be, the very text that came, which a server may have cached."""
    try:
        valid = json.dumps(arguments or {}, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        return "{}"
    if not isinstance(given, str) or arguments is None or encodable(valid) != valid:
        return encodable(valid)
    try:
        return given if json.loads(given) == arguments else valid
    except ValueError:
        return valid
