"""Characters that models write in the place of ASCII ones."""

MINUS_SIGNS = "\u2010\u2011\u2012\u2013\u2212\uff0d"

_ASCII = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys(MINUS_SIGNS, "-")
    | dict.fromkeys("\u200b\u2060", "")  # spaces of no width
    | {chr(ord(mark) + 0xFEE0): mark for mark in "(),.:;=[]|"}  # full-width forms
    | {"\u2019": "'"}
)


def plain(text: str) -> str:
    """Return text with ASCII spaces, minus signs and punctuation. Do not use it on data."""
    return text if text.isascii() else text.translate(_ASCII)
