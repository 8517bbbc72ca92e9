"""Dropping a reply's reasoning, and the chat template's tokens that a server let through.

A marker that occurs in `data` is text, and stays.
"""

import re

_NAME = r"(?:\w{1,12}[:_])?(?:think|thinking|thought|reasoning|scratchpad)"
_REASONING = re.compile(
    rf"""
      [<◁] (?P<slash>/)? (?P<name>{_NAME}) [>▷] | \[ (?P<bracket_slash>/)? think \]
    | (?P<opens>
        <\| (?:start_?|begin_)(?:of_?)?{_NAME} \|> | <\|think\|> | <\|inner_prefix\|> | <unused94>
      | <\|channel\|>analysis | <\|channel> | \A\s*+(?-i:analysis(?=[A-Za-z]))
      | <\|im_start\|>user | <start_of_turn>user | <\|user\|> )  # the model runs on as the user
    | (?P<closes>
        <\| end_?(?:of_?)?{_NAME} \|> | <\|content\|> | <\|inner_suffix\|> | <unused95>
      | </?channel\|> )
    | (?P<end> <\|end\|> )
    | (?P<final>
        <\|channel\|> (?:final|commentary) (?:[^\n]{{0,80}}?<\|message\|>)?
      | (?-i:assistantfinal) | \[BEGIN\ FINAL\ RESPONSE\] )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TOKEN = re.compile(
    r"""
      (?: <\|(?:im_start|start|begin|start_header_id)\|> | <start_of_turn> | <\|turn> )
      (?:assistant|model)?
    | <[|\uff5c](?!\w{1,5}_of_(?:box|solution)) [\w▁:.]{1,40} [|\uff5c]>
    | <end_of_turn> | <turn\|> | <(?:seed:)?[be]os> | <pad> | \[e~\[ | \[END\ FINAL\ RESPONSE\]
    | \A\s*+<s> | </s>(?=\s*+(?:\Z|</s>|<pad>))  # elsewhere, these two are HTML
    """,
    re.VERBOSE,
)
_TOKENS = re.compile(rf"(?:(?:{_TOKEN.pattern})[ \t]*+)++", re.VERBOSE)
_ENDS = ("", "\n")
_QUOTED = re.compile(r"(?<=[`\"'])(?<!``)")
_AFTER_A_WORD = re.compile(r"(?<=\w )")
_SENTENCE_GOES_ON = re.compile(r" [a-z]|[.,;]")


def without_reasoning(text: str, data: str = "") -> str:
    """Drop reasoning blocks. One left open takes the rest, unless a sentence names it.

    A lone end takes all before it, because some chat templates put the opening in the prompt.
    """
    kept: list[str] = []
    position = 0
    open_block = None
    markers = [match for match in _REASONING.finditer(text) if match[0].strip() not in data]
    last_end = max((match.start() for match in markers if _closes(match)), default=0)
    for match in markers:
        name = (match["name"] or "think").lower()
        if open_block:
            if _closes(match) and (name == open_block or match["final"]):
                open_block, position = None, match.end()
        elif match["end"] or is_mentioned(match):
            continue
        elif _closes(match):
            kept, position = [], match.end()
        elif match.start() < last_end or not _AFTER_A_WORD.match(text, match.start()):
            kept.append(text[position : match.start()])
            open_block = name
    if open_block is None:
        kept.append(text[position:])
    return "\n".join(kept)


def _closes(marker: re.Match[str]) -> bool:
    return any(marker.group("slash", "bracket_slash", "closes", "end", "final"))


def without_tokens(text: str, data: str = "") -> str:
    """Drop the tokens at either end of a line."""

    def rest_of(run: re.Match[str]) -> str:
        if {text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]}.isdisjoint(_ENDS):
            return run[0]
        return _TOKEN.sub(lambda token: token[0] if token[0].strip() in data else "", run[0])

    return _TOKENS.sub(rest_of, text)


def is_mentioned(tag: re.Match[str]) -> bool:
    """Tell whether a tag is only spoken of: in quotes, or as a word of a sentence."""
    text, start, end = tag.string, tag.start(), tag.end()
    if _QUOTED.match(text, start):
        return text.startswith(text[start - 1], end)
    return bool(_AFTER_A_WORD.match(text, start) and _SENTENCE_GOES_ON.match(text, end))
