"""Removing Markdown from one row of a reply. Nothing that is removed has a meaning in a proof."""

import re

from alienbench.core.typography import plain

_SPACES = re.compile(r"&nbsp;|&e[mn]sp;")
_MARKS = re.compile(r"[*`]|</?(?:br|pre|code|b|strong|em) ?/?>|\\(?=[_\[\]|.*-]|$)")
_QUOTES_AND_BULLET = re.compile(r"[\s>]*+(?:[-+•]\s++)?")


def without_markup(row: str) -> str:
    row = _MARKS.sub("", _SPACES.sub(" ", plain(row).rstrip()))
    return _QUOTES_AND_BULLET.sub("", row, count=1)
