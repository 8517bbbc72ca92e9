"""Fitting Markdown prose to a terminal. Code, and any line whose spacing may matter, is kept."""

import re
import textwrap

# A line this long that runs on into a plain one was broken by its author's editor.
_BROKEN_AT = 80
_PLAIN_START = re.compile(r"\s{0,3}(?![-*+] |\d+\. |[#|>]|```)\S")


def reflowed(text: str, width: int) -> str:
    lines: list[str] = []
    paragraph = fence = ""
    runs_on = False
    for line in [*text.split("\n"), ""]:
        mark = re.match(r"\s*(`{3,})", line)
        is_prose = not (fence or mark) and "  " not in line.strip() and line[:4].strip() != ""
        if is_prose and runs_on and _PLAIN_START.match(line):
            paragraph += f" {line.strip()}"
        else:
            lines += _wrapped(paragraph, width)
            paragraph = line if is_prose else ""
            lines += [] if is_prose else [line]
        runs_on = is_prose and len(line) >= _BROKEN_AT
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence):
            fence = ""
    return "\n".join(lines[:-1])


def _wrapped(paragraph: str, width: int) -> list[str]:
    indent = "  " if paragraph.startswith(("- ", "| ")) else ""
    return textwrap.wrap(
        paragraph, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
