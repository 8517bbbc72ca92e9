"""A tool call as the library gives it: read, and mended so that it can be sent back."""

import json
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import ToolCallPart

from alienbench.agents.chat.calls import CallIds, native_call, parsed_arguments, sendable_name
from alienbench.agents.chat.redaction import encodable
from alienbench.core.world import Tool
from alienbench.protocol.messages import ToolCall


def read_call(part: ToolCallPart, tool: Tool | None, ids: CallIds) -> tuple[ToolCall, ToolCallPart]:
    """What the harness is to do, and the call as the history will hold it."""
    call_id, arguments = ids.claim(part.tool_call_id), parsed_arguments(part.args)
    mended = replace(
        part,
        tool_name=sendable_name(part.tool_name),
        args=_to_resend(part.args, arguments),
        tool_call_id=call_id,
    )
    return native_call(call_id, part.tool_name, arguments, tool), mended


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
