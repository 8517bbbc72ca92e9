"""Reading a model's tool calls, and mending them so that they can be sent back."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from inspect_ai.tool import ToolCall as Given

from alienbench.agents.chat.calls import CallIds, native_call, sendable_name
from alienbench.agents.chat.redaction import Redactor
from alienbench.protocol.messages import Conversation, ToolCall

# Inspect keeps arguments that it could not parse only in its complaint.
_QUOTED = re.compile(r"arguments:\n\n(\{.*\})\n\nError details", re.DOTALL)


def read_calls(
    given: Sequence[Given], conversation: Conversation
) -> tuple[list[ToolCall], list[Given]]:
    """What the harness is to do, and the calls as the history will hold them."""
    ids, calls, mended = CallIds(conversation), [], []
    for call in given:
        call_id, arguments = ids.claim(call.id), _arguments(call)
        calls.append(native_call(call_id, call.function, arguments, conversation.tool))
        name = sendable_name(call.function)
        mended.append(
            replace(call, id=call_id, function=name, arguments=arguments or {}, parse_error=None)
        )
    return calls, mended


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
