"""What the runner, the adapters and the export must write alike. It needs no library."""

from typing import Any

from alienbench.core.world import Tool

NO_REPLY = "(no reply)"  # providers reject an empty turn


def declaration_of(tool: Tool) -> dict[str, Any]:
    """In the form of OpenAI's chat completions."""
    arguments = [tool.argument] if tool.argument else []
    schema = {
        "type": "object",
        "properties": {name: {"type": "string"} for name in arguments},
        "required": arguments,
    }
    function = {"name": tool.name, "description": tool.description, "parameters": schema}
    return {"type": "function", "function": function}
