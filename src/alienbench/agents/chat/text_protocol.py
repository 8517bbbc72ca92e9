"""Tool calls as plain text, for models without tool calling."""

import re

from alienbench.core.answers import split
from alienbench.core.world import Tool


def instructions(tool: Tool) -> str:
    example = call(tool, f"the {tool.argument}, and nothing else")
    return (
        f"# Calling the tool\n\nTo call `{tool.name}`, write this in your reply:\n\n{example}\n\n"
        "Each such block is one call. End your reply after your calls: their results come in the "
        "next message. In an exam, give your answer without these tags."
    )


def call(tool: Tool, probe: str) -> str:
    return f"<{tool.name}>\n{probe}\n</{tool.name}>" if tool.argument else f"<{tool.name}/>"


def result(text: str) -> str:
    return f"Result of your call:\n{text}"


def calls_in(text: str, tool: Tool) -> list[str | None]:
    """Return the argument of each call, or None for one that was never closed."""
    name, said = re.escape(tool.name), _outside_reasoning(text)
    found: list[str | None] = []
    openings = list(re.finditer(rf"<{name}\s*(/?)>", said))
    ends = [opening.start() for opening in openings[1:]] + [len(said)]
    for opening, end in zip(openings, ends, strict=False):
        inside, closed, _ = said[opening.end() : end].partition(f"</{tool.name}>")
        # Within a sentence, a tag that is not closed only speaks of the tool.
        starts_line = not said[said.rfind("\n", 0, opening.start()) + 1 : opening.start()].strip()
        if opening[1] or (starts_line and not tool.argument):
            found.append("")
        elif closed:
            found.append(inside.strip("\n").rstrip() if "\n" in inside else inside.strip())
        elif starts_line:
            found.append(None)
    return found


def resembles_call(text: str, tool: Tool) -> bool:
    """Return whether a model that was offered native tool calls seems to have written one out."""
    name = re.escape(tool.name)
    forms = (
        r"<\|?tool[_▁]calls?\b|\[TOOL_CALLS\]|<\|python_tag\|>|<function_calls>",
        rf"""["'](name|tool|function|action)["']\s*:\s*["'](functions\.)?{name}["']""",
        rf"""<(function=|invoke name=["'])?{name}\b|to=functions\.{name}""",
        rf"^[ \t`\[]*(functions\.|print\(default_api\.)?{name}[ \t]*[({{]",
    )
    return bool(re.search("|".join(forms), _outside_reasoning(text), re.MULTILINE))


def _outside_reasoning(text: str) -> str:
    """Return the text without reasoning, and without fences inside or around a call."""
    return "\n".join(part.text for part in split(text))
