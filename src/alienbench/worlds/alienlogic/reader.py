"""From text to a proof. It forgives spelling, enforces the limits, and judges no step."""

import re

from alienbench.core.errors import InputError
from alienbench.worlds.alienlogic.formulas import Formula, FormulaReader, Sequent, quoted
from alienbench.worlds.alienlogic.proofs import Line, Proof

MAX_CHARACTERS = 1_000_000
MAX_LINES = 5_000
MAX_BOX_DEPTH = 100

_ALIASES = {
    "premise": "prem pr given",
    "assume": "ass assumption hyp hypothesis",
    "reit": "r copy reiterate reiteration repeat",
    "AND_I": "&I ∧I /\\I andIntro",
    "AND_E1": "&E1 ∧E1 /\\E1 andElim1",
    "AND_E2": "&E2 ∧E2 /\\E2 andElim2",
    "OR_I1": "|I1 ∨I1 vI1 \\/I1 orIntro1",  # noqa: RUF001
    "OR_I2": "|I2 ∨I2 vI2 \\/I2 orIntro2",  # noqa: RUF001
    "OR_E": "|E ∨E vE \\/E orElim",  # noqa: RUF001
    "IMPL_I": "->I →I =>I impI implIntro CP",
    "IMPL_E": "->E →E =>E impE implElim MP modusPonens",
    "NOT_I": "~I ¬I negI notIntro",
    "NOT_E": "~E ¬E negE notElim",
    "BOT_E": "⊥E botElim EFQ explosion exFalso",
    "DNE": "DN ~~E ¬¬E doubleNeg doubleNegation",
    "LEM": "EM TND excludedMiddle",
}


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").rstrip(".")


_RULES = {rule: rule for rule in _ALIASES} | {
    _plain(name): rule for rule, aliases in _ALIASES.items() for name in (rule, *aliases.split())
}

# Possessive repeats (`*+`) keep every pattern linear on any text.
_STEP = re.compile(
    r"\s*+([0-9]{1,9}+)\s*+[.):]?([\s|│]*+)([^\[]*+)\[\s*+([^\s,:\]]*+)[\s,:]*+([^\]]*+)\]"
)
_CITATION = re.compile(r"([0-9]{1,9}+)(?![0-9])(?:\s*+[-\u2010-\u2014]\s*+([0-9]{1,9}+))?|[^\s,;]")
_HEADER = re.compile(r"\s*+(?:(premises?)|goal)\s*+:([^#/]*+)(?:#|//|$)", re.IGNORECASE)
_MARKER = re.compile(r"[\s*#`]*+(?:(proof)|end(?: proof)?)[\s*:.`]*+(?:#|//|$)", re.IGNORECASE)
_FILLER = re.compile(r"[\s|│_-]*+(?:#|//|```|~~~|$)")


class UnreadableError(InputError):
    """The text is not a proof, or is past a limit. `line` is the step at fault, if one is."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def find_proofs(rows: list[str]) -> list[range]:
    """The rows of each proof in a text: from PROOF or a header, through steps, to END."""
    proofs = []
    start = None
    has_steps = False
    for index, row in enumerate(rows):
        if _STEP.match(row):
            has_steps = start is not None
        elif marker := _MARKER.match(row):
            if start is not None and has_steps:
                proofs.append(range(start, index))
            start, has_steps = index + 1 if marker[1] else None, False
        elif start is None and _HEADER.match(row):
            start = index
        elif start is not None and has_steps and _HEADER.match(row):
            proofs.append(range(start, index))
            start, has_steps = index, False
    if start is not None and has_steps:
        proofs.append(range(start, len(rows)))
    return proofs


def read_proof(text: str, theorem: Sequent | None = None) -> Proof:
    """The one proof in `text`. What its header leaves out is taken from `theorem`."""
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(f"a proof has at most {MAX_CHARACTERS:,} characters")
    rows = text.removeprefix("\ufeff").splitlines()
    proofs = find_proofs(rows)
    if not proofs:
        raise UnreadableError(
            "no proof found: write PROOF, 'premises:', 'goal:', steps such as '1. p [premise]' "
            "and END, each on its own line"
        )
    if len(proofs) > 1:
        raise UnreadableError(f"found {len(proofs)} proofs: send one at a time")
    formulas = FormulaReader()
    header: dict[str, str] = {}
    lines: list[Line] = []
    for row in rows[proofs[0].start : proofs[0].stop]:
        if step := _STEP.match(row):
            lines.append(_read_line(step, len(lines) + 1, formulas))
        elif field := _HEADER.match(row):
            name = "premises" if field[1] else "goal"
            if name in header:
                raise UnreadableError(f"the header has two '{name}:' lines")
            header[name] = field[2]
        elif not _FILLER.match(row):
            raise UnreadableError(
                f"cannot read {quoted(row)}: a step looks like '3. | q [IMPL_E 1, 2]'",
                len(lines) + 1 if lines else None,
            )
    return Proof(_read_header(header, formulas, theorem), lines)


def _read_header(
    header: dict[str, str], formulas: FormulaReader, theorem: Sequent | None
) -> Sequent:
    premises: tuple[Formula, ...] = theorem.premises if theorem else ()
    goal = theorem.goal if theorem else None
    try:
        if "premises" in header:
            premises = formulas.premises(header["premises"])
        if "goal" in header:
            goal = formulas.one(header["goal"])
    except InputError as error:
        raise UnreadableError(f"in the header, {error}") from None
    if goal is None:
        raise UnreadableError("the header has no 'goal:' line")
    return Sequent(premises, goal)


def _read_line(step: re.Match[str], number: int, formulas: FormulaReader) -> Line:
    written, bars, text, name, citations = step.groups()
    if number > MAX_LINES:
        raise UnreadableError(f"a proof has at most {MAX_LINES:,} lines")
    if int(written) != number:
        raise UnreadableError(f"it is numbered {written}: number the lines 1, 2, 3, ...", number)
    depth = bars.count("|") + bars.count("│")
    if depth > MAX_BOX_DEPTH:
        raise UnreadableError(f"boxes nest at most {MAX_BOX_DEPTH} deep", number)
    try:
        formula = formulas.one(text)
    except InputError as error:
        raise UnreadableError(str(error), number) from None
    rule = _RULES.get(name) or _RULES.get(_plain(name), name)
    cites: list[int] = []
    ranges: list[tuple[int, int]] = []
    for first, last in _CITATION.findall(citations) if citations else ():
        if last:
            ranges.append((int(first), int(last)))
        elif first and not ranges:
            cites.append(int(first))
        else:
            cause = f"cannot read {quoted(citations)}: cite lines (3), then ranges (4-6)"
            raise UnreadableError(cause, number)
    return Line(number, depth, formula, rule, tuple(cites), tuple(ranges))
