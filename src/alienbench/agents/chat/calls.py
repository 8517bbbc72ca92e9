"""Reading a model's tool calls."""

import json
import re
from dataclasses import dataclass
from itertools import count
from typing import Any

from alienbench.agents.chat.redaction import encodable
from alienbench.core.wording import clipped
from alienbench.core.world import Tool
from alienbench.protocol.messages import Conversation, ToolCall, Turn


@dataclass(frozen=True)
class SentCall:
    """A tool call as a server sent it."""

    id: str | None
    name: str
    arguments: dict[str, Any] | None  # None where they could not be parsed


class CallIds:
    """Hands out tool call ids. A server's id is kept if it is valid and not yet used."""

    def __init__(self, conversation: Conversation | None = None) -> None:
        messages = conversation.messages if conversation else ()
        turns = (message for message in messages if isinstance(message, Turn))
        self._taken = {call.id for turn in turns for call in turn.calls}

    def claim(self, wanted: str | None = None) -> str:
        # Where there is none, pydantic-ai makes up a long one that some servers refuse.
        if not wanted or wanted.isspace() or wanted in self._taken or wanted.startswith("pyd_ai_"):
            # Nine letters and digits, which the strictest chat templates demand.
            fresh = (f"call{number:05d}" for number in count(len(self._taken) + 1))
            wanted = next(each for each in fresh if each not in self._taken)
        self._taken.add(wanted)
        return wanted


def parsed_arguments(given: Any) -> dict[str, Any] | None:
    """Return a call's arguments, or None. Accept raw line breaks, and JSON encoded twice."""
    for _ in range(2):
        if isinstance(given, str) and given.strip():
            try:
                given = json.loads(given, strict=False)
            except (ValueError, RecursionError):
                return None
    if given is None or (isinstance(given, str) and not given.strip()):
        return {}
    return given if isinstance(given, dict) else None


def native_call(call_id: str, sent: SentCall, tool: Tool | None) -> ToolCall:
    """Return the probe that a call asks for, or the problem that the agent is to be told."""
    name, arguments = _bare(sent.name), sent.arguments
    probe = problem = None
    if tool is None or name != tool.name:
        problem = f"there is no tool named {clipped(name)!r}"
    elif tool.argument is None:
        pass
    elif arguments is None:
        problem = "the arguments are not a whole JSON object"
    elif tool.argument not in arguments:
        problem = f"the argument {tool.argument} is missing"
    elif isinstance(value := arguments[tool.argument], str):
        probe = encodable(value)
    else:
        problem = f"the argument {tool.argument} must be a string"
    return ToolCall(id=call_id, probe=probe, problem=problem)


def written_call(call_id: str, probe: str | None, tool: Tool) -> ToolCall:
    """Return a call made in the plain-text protocol. `probe` is None if its tag was left open."""
    if probe is None:
        return ToolCall(id=call_id, problem=f"the call does not end with </{tool.name}>")
    if not tool.argument:
        return ToolCall(id=call_id)
    problem = None if probe else f"the {tool.argument} is missing"
    return ToolCall(id=call_id, probe=probe or None, problem=problem)


def sendable_name(name: str) -> str:
    """Return a tool's name in a form that providers accept in the history."""
    return re.sub(r"[^\w-]", "_", _bare(name), flags=re.ASCII)[:64] or "unknown"


def _bare(name: str) -> str:
    """Strip what a chat template puts around a tool's name, and some servers leave there."""
    return re.split("<[|\uff5c]", name.removeprefix("functions."))[0].strip()
