"""Parsing a proof. The reader tolerates spelling, enforces the limits, and checks no step."""

import re
from dataclasses import dataclass, field

from alienbench.core.errors import InputError
from alienbench.core.typography import plain
from alienbench.worlds.alienlogic.kernel.formulas import Formula, FormulaReader, Sequent, quoted
from alienbench.worlds.alienlogic.kernel.proofs import Line, Proof

MAX_CHARACTERS = 1_000_000
MAX_LINES = 5_000
MAX_BOX_DEPTH = 100
_MAX_CITATIONS = 10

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


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").rstrip(".")


_RULES = {rule: rule for rule in _ALIASES} | {
    _folded(name): rule for rule, aliases in _ALIASES.items() for name in (rule, *aliases.split())
}

# Possessive repeats (`*+`) keep every pattern linear on any text.
_STEP = re.compile(
    r"([\s|│]*+)([0-9]{1,9}+)\s*+[.):]?([\s|│]*+)([^\[]*+)"
    r"\[\s*+([^\s,:\]]*+)[\s,:]*+([^\]]*+)\]"
)
_CITATION = re.compile(r"([0-9]{1,9}+)(?![0-9])(?:\s*+[-—]{1,3}+\s*+([0-9]{1,9}+))?|[^\s,;]")
# A rule's name with a space too many or too few. In `AND_E15`, where the name ends is not clear.
_LOOSE_NAME = re.compile(r"([^0-9]++)(?:(?<=\S)[12](?![0-9]))?")
_HEADER = re.compile(r"\s*+(?:(premises?)|goal)\s*+:([^#/]*+)(?:#|//|$)", re.IGNORECASE)
_MARKER = re.compile(
    r"[\s*#`]*+(?:(proof)|end(?: proof)?|qed|∎)[\s*:.`]*+(?:#|//|$)", re.IGNORECASE
)
_FILLER = re.compile(r"[\s|│_-]*+(?:#|//|```|~~~|$)")


class UnreadableError(InputError):
    """The text is not a proof, or is past a limit. `line` is the step at fault, if one is."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(slots=True)
class Passage:
    """The rows `start` to `stop` of a text, which look like a proof."""

    start: int
    stop: int
    is_ended: bool = False
    header: list[re.Match[str]] = field(default_factory=list)
    steps: list[re.Match[str]] = field(default_factory=list)
    stray: tuple[str, int] | None = None  # the first row that is neither, after so many steps

    @property
    def begins_at_one(self) -> bool:
        return bool(self.steps) and int(self.steps[0][2]) == 1


def find_proofs(rows: list[str]) -> list[Passage]:
    """Return each passage from PROOF or a header to END, the next proof or the end of the text."""
    passages = []
    current = None
    for index, row in enumerate(rows):
        if step := _STEP.match(row):
            if current:
                current.steps.append(step)
                current.stop = index + 1
        elif entry := _HEADER.match(row):
            # Prose between a heading and the premises is no part of the proof.
            if current is None or current.steps or (current.stray and entry[1]):
                passages.append(current := Passage(index, index))
            current.header.append(entry)
        elif marker := _MARKER.match(row):
            if marker[1]:
                passages.append(current := Passage(index, index))
            elif current:
                current.stop, current.is_ended = index + 1, True
                current = None
        elif current and not current.stray and not _FILLER.match(row):
            current.stray = row, len(current.steps)
    return [each for each in passages if each.steps or (each.header and each.is_ended)]


def read_proof(text: str, theorem: Sequent | None = None, max_lines: int = MAX_LINES) -> Proof:
    """Parse the one proof in `text`. What its header leaves out is taken from `theorem`."""
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(f"a proof has at most {MAX_CHARACTERS:,} characters")
    passage = _only_proof(find_proofs(plain(text).removeprefix("\ufeff").splitlines()))
    if len(passage.steps) > max_lines:
        raise UnreadableError(f"a proof has at most {max_lines:,} lines")
    if passage.stray:
        row, steps = passage.stray
        cause = f"cannot read {quoted(row)}: a step looks like '3. | q [IMPL_E 1, 2]'"
        raise UnreadableError(cause, steps + 1 if steps else None)
    if not passage.steps:
        raise UnreadableError("the proof has no steps")
    formulas = FormulaReader()
    sequent = _read_header(passage.header, formulas, theorem)
    lines = [_read_line(step, number, formulas) for number, step in enumerate(passage.steps, 1)]
    return Proof(sequent, lines)


def _only_proof(passages: list[Passage]) -> Passage:
    if len(passages) > 1:  # prose around a proof can look like the start of another
        passages = [each for each in passages if each.is_ended] or passages
    if len(passages) > 1:
        raise UnreadableError(f"found {len(passages)} proofs: send one at a time")
    if not passages:
        raise UnreadableError(
            "no proof found: write PROOF, 'premises:', 'goal:', steps such as '1. p [premise]' "
            "and END, each on its own line"
        )
    return passages[0]


def _read_header(
    rows: list[re.Match[str]], formulas: FormulaReader, theorem: Sequent | None
) -> Sequent:
    header = {"premises" if row[1] else "goal": row[2] for row in rows}
    if len(header) < len(rows):
        raise UnreadableError("the header has one 'premises:' line and one 'goal:' line")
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
    bars_before, written, bars, text, name, citations = step.groups()
    bars += bars_before
    if int(written) != number:
        raise UnreadableError(f"it is numbered {written}: number the lines 1, 2, 3, ...", number)
    depth = bars.count("|") + bars.count("│")
    if depth > MAX_BOX_DEPTH:
        raise UnreadableError(f"boxes nest at most {MAX_BOX_DEPTH} deep", number)
    try:
        formula = formulas.one(text)
    except InputError as error:
        raise UnreadableError(str(error), number) from None
    rule = _RULES.get(name) or _RULES.get(_folded(name))
    if rule is None:
        rule, citations = _loosely_named(f"{name} {citations}") or (name, citations)
    cites: tuple[int, ...] = ()
    ranges: tuple[tuple[int, int], ...] = ()
    for first, last in _CITATION.findall(citations) if citations else ():
        if not first or (ranges and not last) or len(cites) + len(ranges) == _MAX_CITATIONS:
            cause = f"cannot read {quoted(citations)}: cite lines (3), then ranges (4-6)"
            raise UnreadableError(cause, number)
        if last:
            ranges += ((int(first), int(last)),)
        else:
            cites += (int(first),)
    return Line(number, depth, formula, rule, cites, ranges)


def _loosely_named(text: str) -> tuple[str, str] | None:
    """Return the rule and the citations of a text such as `DNE4` or `AND E1 5`."""
    match = _LOOSE_NAME.match(text)
    for end in (match.end(1), match.end()) if match else ():
        if rule := _RULES.get(_folded("".join(text[:end].split()).rstrip(",:"))):
            return rule, text[end:]
    return None
