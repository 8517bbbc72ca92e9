"""Dropping a reply's reasoning, and the chat template's tokens that a server let through.

A marker that occurs in `data` is text, and stays.
"""

import re

_NAME = r"(?:\w{1,12}[:_])?(?:think|thinking|thought|reasoning|scratchpad)"
_OPENS = rf"""[<◁]{_NAME}[>▷] | \[think\] | <\|(?!end){_NAME}\|> | <\|inner_prefix\|> | <unused94>
    | <\|channel\|>analysis | <\|channel> | \A\s*+(?-i:analysis(?=[A-Za-z])) | <\|im_start\|>user"""
_CLOSES = rf"""[<◁]/{_NAME}[>▷] | \[/think\] | <\|end_?{_NAME}\|> | <\|inner_suffix\|> | <unused95>
    | <\|channel\|>(?:final|commentary) (?:[^\n]{{0,80}}?<\|message\|>)? | </?channel\|>
    | (?-i:assistantfinal) | <\|content\|> | \[BEGIN\ FINAL\ RESPONSE\] | (?P<end><\|end\|>)"""
_MARKER = re.compile(f"(?P<opens>{_OPENS}) | {_CLOSES}", re.IGNORECASE | re.VERBOSE)
_TOKEN = re.compile(
    r"""(?: <\|(?:im_start|start|start_header_id)\|> | <start_of_turn> | <\|turn> )
      (?:assistant|model)?
    | <[|\uff5c](?!\w{1,5}_of_(?:box|solution)) [\w▁:.]{1,40} [|\uff5c]>
    | <end_of_turn> | <turn\|> | <(?:seed:)?[be]os> | <pad> | \[e~\[ | \[END\ FINAL\ RESPONSE\]
    | \A\s*+<s> | </s>(?=\s*+(?:\Z|</s>|<pad>))  # elsewhere, these two are HTML
    """,
    re.VERBOSE,
)
_TOKENS = re.compile(rf"(?:(?:{_TOKEN.pattern})[ \t]*+)++", re.VERBOSE)
_AFTER_A_WORD = re.compile(r"(?<=\w )")
_MID_LINE = re.compile(r"(?<=.).")


def without_reasoning(text: str, data: str = "") -> str:
    """Return the text without reasoning blocks. An unclosed block runs to the end.

    A lone closing marker drops all before it, because some chat templates put the opening marker in
    the prompt.
    """
    kept: list[str] = []
    position, is_open = 0, False
    for marker in _MARKER.finditer(text):
        if marker[0].strip() in data or (not is_open and (marker["end"] or is_mentioned(marker))):
            continue
        if marker["opens"] and _AFTER_A_WORD.match(text, marker.start()):
            continue  # a word of a sentence; if it does open a block, the end drops all before
        if not is_open and marker["opens"]:
            kept.append(text[position : marker.start()])
        elif not is_open:
            kept.clear()
        position, is_open = marker.end(), bool(marker["opens"])
    return "\n".join(kept if is_open else [*kept, text[position:]])


def without_tokens(text: str, data: str = "") -> str:
    """Drop the tokens at either end of a line."""

    def rest_of(run: re.Match[str]) -> str:
        if _MID_LINE.match(text, run.start()) and _MID_LINE.match(text, run.end()):
            return run[0]
        return _TOKEN.sub(lambda token: token[0] if token[0].strip() in data else "", run[0])

    return _TOKENS.sub(rest_of, text)


def is_mentioned(tag: re.Match[str]) -> bool:
    """Return whether a tag is only spoken of: in quotes, or as a word of a sentence."""
    around = tag.string[max(0, tag.start() - 2) : tag.end() + 2].replace(tag[0], "@")
    return bool(re.search(r"""(?<!`)([`"'])@\1|\w @(?: [a-z]|[.,;])""", around))
