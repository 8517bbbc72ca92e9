"""Small pieces of wording that messages share."""

import re

CHECK_THE_PARSER = (
    "check the server's reasoning parser, such as vLLM's --reasoning-parser or llama.cpp's "
    "--reasoning-format"
)
# Control characters, marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ASCII_CONTROLS = bytes([*range(9), *range(11, 32), 127])


def printable(text: str) -> str:
    """Return untrusted text with its control characters escaped, so a terminal obeys none."""
    # Several times as fast as the pattern, which counts over all of a run's replies.
    if text.isascii() and len(text.encode("ascii").translate(None, _ASCII_CONTROLS)) == len(text):
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def clipped(text: str, length: int = 40) -> str:
    """Return text shortened to `length`, to be quoted in a message."""
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, noun: str) -> str:
    plural = re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def fenced(text: str) -> str:
    """Return text in a fenced block that nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
