"""Extracting the answer from a reply: a function, a predicted output, or a gap's filling."""

import re
from collections.abc import Iterator
from textwrap import dedent

from alienbench.core.answers import Part, last_answer
from alienbench.core.answers.forms import (
    Candidate,
    Form,
    Piece,
    Rank,
    after_label,
    labels,
    rank_of,
    until_sentence,
)
from alienbench.core.typography import plain
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.parser import STATEMENT_WORDS
from alienbench.worlds.aliencode.tasks.prompts import FILL_MARK, HOLE, OUTPUT_MARK

_OUTPUT, _FILL = OUTPUT_MARK.removesuffix(":"), FILL_MARK.removesuffix(":")
_FIRST_CODE_LINE = re.compile(r"\s*+(?:CRAFT\s++\w++\s*+\(|SET\s)")
_CODE_LINE = re.compile(rf"[\s#)]|(?:{'|'.join(sorted(STATEMENT_WORDS))})\b|\w+\(.*[(),]\s*(#|$)|$")
_INLINE_CODE = re.compile(r"^([ \t]*+)`([^`\n]++)`[ .]*+$", re.MULTILINE)
_AFTER_A_LEAD = re.compile(r"(?:(?<=answer:)|(?<=answer:\*\*)) (?=CRAFT )", re.IGNORECASE)
_PROGRAM_LINE = r"(?m)^[ \t]*+(?:EMIT\(|(?:SET|CRAFT|SWEEP) )"
_IN_TAGS = re.compile(r"<(\w++)>(.*)</\1>", re.DOTALL)
_FILLING = re.compile(
    rf"""\b(?i:{_FILL})[*`_"]*+ ?:[\s*`_$]*+"""
    r"(?:(?P<integer>[-+]?[0-9]++)"
    r"(?![\w/)]|\.[0-9]|, ?(?:[A-Z]++\(|[\"']|\w++\))"  # it goes on as a number, or as code
    r"|[*`$]*+(?:[ ,;-]++| (?:or|to|and) )[-+]?[0-9])"  # another number follows
    r"|(?P<other>.*))"
)
_ENDS_A_CLAUSE = re.compile(
    r"[*`_$\" ]*+(?:$|[.,;!?(#}—]|- |(?:or|because|since|as)\b)", re.MULTILINE
)
_INTEGER = re.compile(r"[\s*`$]*+([-+]?[0-9]++)[\s*`$]*+(?:\.[\s*`]*+)?(?:#.*)?")


def function_in(reply: str, function: str) -> str | None:
    """Return the program that defines `function`."""
    heading = rf"^[^\S\n]*+CRAFT\s++{re.escape(function)}\s*+\("
    # In prose, a heading with no body only speaks of the function.
    named, defined = (
        re.compile(heading + end, re.MULTILINE) for end in ("", r"[^()]*+\) *+:\s*+\S")
    )

    def find(part: Part) -> Iterator[Piece]:
        if part.fenced:
            yield Candidate(part.text) if named.search(plain(part.text)) else part.text
            return
        for is_code, text in _code_and_prose(part.text):
            yield Candidate(text) if is_code and defined.search(plain(text)) else text
            yield "\n"

    return last_answer(reply, Form("function|code|program|definition", r"CRAFT\s|SET\s", find))


def _code_and_prose(text: str) -> Iterator[tuple[bool, str]]:
    """Split unfenced text into runs of code and of prose, and yield each as (is_code, text)."""
    is_code, run, margin = False, list[str](), ""
    for line in _INLINE_CODE.sub(r"\1\2", _AFTER_A_LEAD.sub("\n", text)).split("\n"):
        start = plain(line.removeprefix(margin))
        if bool((_CODE_LINE if is_code else _FIRST_CODE_LINE).match(start)) != is_code:
            yield is_code, dedent("\n".join(run))
            is_code, run = not is_code, []
            margin = line.removesuffix(line.lstrip()) if is_code else ""
        run.append(line)
    yield is_code, dedent("\n".join(run))


def output_in(reply: str, lexicon: Lexicon) -> str | None:
    """Return the predicted output. An unlabelled block that holds a program does not count."""
    program_line = re.compile(lexicon.spell(_PROGRAM_LINE))

    def unlabelled(text: str) -> str | None:
        if program_line.search(text):
            return None
        return _INLINE_CODE.sub(r"\2", tags[2] if (tags := _IN_TAGS.fullmatch(text)) else text)

    form = Form("output|prediction", rf"(?i:{_OUTPUT})\**[:\uff1a]", _outputs, unlabelled)
    return last_answer(reply, form) or None


def _outputs(part: Part) -> Iterator[Piece]:
    found = labels(_OUTPUT, part.text)
    if part.fenced:
        found = [label for label in found if label["exact"] or label.start() == 0]
    starts = [*(label.start() for label in found), None]
    yield part.text[: starts[0]]
    for label, end in zip(found, starts[1:], strict=True):
        text = after_label(label, end)
        output, remarks = (text, "") if part.fenced else until_sentence(text)
        yield Candidate(_INLINE_CODE.sub(r"\2", output.strip()), rank_of(label, part))
        yield remarks


def filling_in(reply: str, program: str) -> str | None:
    """Return the filling: after the label, as an integer alone, or in a copy of the program."""
    before, _, after = ("".join(side.split()) for side in program.partition(HOLE))

    def unlabelled(text: str) -> str | None:
        squeezed = "".join(text.split())
        if squeezed.startswith(before) and squeezed.endswith(after) and HOLE not in squeezed:
            return plain(squeezed[len(before) : -len(after)])
        return integer[1] if (integer := _INTEGER.fullmatch(plain(text))) else None

    form = Form("literal|filling", rf"(?i:{_FILL})\**[:\uff1a]", _fillings, unlabelled)
    return last_answer(reply, form) or None


def _fillings(part: Part) -> Iterator[Piece]:
    """Find each label and its literal. In a sentence that goes on, it may be only a remark."""
    text, position = plain(part.text), 0
    opening_a_clause = {label.start("marks") + len(label["marks"]) for label in labels(_FILL, text)}
    for match in _FILLING.finditer(text):
        if match["integer"]:
            is_whole = part.fenced or _ENDS_A_CLAUSE.match(text, match.end())
            answer = Candidate(match["integer"], Rank.STATED if is_whole else Rank.BARE)
        elif match.start() in opening_a_clause or not match["other"]:
            answer = Candidate(match["other"])
        else:
            continue
        yield from (text[position : match.start()], answer)
        position = match.end()
    yield text[position:]
