"""The scientist: it keeps the hypotheses that fit its evidence, and probes to split them.

It learns from every probe in one way, whoever wrote it. The probe is cut into segments. Once the
slots behind a segment have few enough combinations left, each is tried, and a hypothesis survives
if it is in one that fits. Until then the segment is kept.

An experiment of its own is lowered through the slots that are already known, so what it prints
depends on one open slot alone. A probe holds as many, on different slots, as the caps allow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Self

from alienbench.worlds.aliencode import prompts
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.discovery import wording
from alienbench.worlds.aliencode.discovery.hypotheses import Hypothesis, hypotheses_of
from alienbench.worlds.aliencode.discovery.segments import Segment, segments_of
from alienbench.worlds.aliencode.discovery.sightings import run_within
from alienbench.worlds.aliencode.experiments import EXPERIMENTS
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.manual import lexicon_in, manual_in
from alienbench.worlds.aliencode.probing import MAX_UNITS, over_cap, units
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS, SHORT_FUNCTIONS

Surviving = Mapping[str, Sequence[Hypothesis]]

_MOST_COMBINATIONS = 1000
_STEPS_FOR_A_SEGMENT = 200_000  # shared by its combinations
_FUNCTIONS = {template.name: template for template in (*FUNCTIONS, *SHORT_FUNCTIONS)}


@dataclass(frozen=True)
class _Experiment:
    program: ast.Block
    expected_survivors: float
    goes_last: bool  # it may fail, or print several lines, and either would hide what follows


@dataclass(frozen=True)
class _Unexplained:
    segment: Segment
    tried_with: int | None = None  # how many combinations there were then


@dataclass(frozen=True)
class CodeScientist:
    surviving: Surviving
    lexicon: Lexicon = USUAL
    unexplained: tuple[_Unexplained, ...] = ()

    @classmethod
    def beginning(cls, briefing: str = "") -> Self:
        """It believes any rules that it is told, and then that all else follows the manual.

        The manual tells it which slots to test, and their names. Only hard worlds have new names,
        so they tell it which variants there may be. It leaves the worked examples aside, because
        each mixes several rules.
        """
        slots, lexicon = manual_in(briefing).slots, lexicon_in(briefing)
        hard = lexicon != USUAL
        catalog = {slot: hypotheses_of(slot, hard) if slot in slots else (None,) for slot in SLOTS}
        told = {
            h.slot: h
            for each in catalog.values()
            for h in each
            if h and lexicon.spell(h.statement) in briefing
        }
        return cls({slot: (told.get(slot),) for slot in SLOTS} if told else catalog, lexicon)

    def propose(self) -> str | None:
        return self._source(self._plan) or None

    def after(self, probe: str, result: str) -> Self:
        surviving = dict(self.surviving)
        kept = [*self.unexplained, *map(_Unexplained, segments_of(probe, result, self.lexicon))]
        while True:
            counts = [_combinations(each.segment, surviving) for each in kept]
            worth_trying = [
                (count, place)
                for place, count in enumerate(counts)
                if 1 < count <= _MOST_COMBINATIONS and count != kept[place].tried_with
            ]
            if not worth_trying:
                still_open = (each for each, count in zip(kept, counts, strict=True) if count > 1)
                return type(self)(surviving, self.lexicon, tuple(still_open))
            _, place = min(worth_trying)
            segment = kept[place].segment
            surviving |= _fitting(segment, surviving, self.lexicon)
            kept[place] = _Unexplained(segment, _combinations(segment, surviving))
            surviving["function_integer"] = _without_repeated_integer_rule(surviving)

    def answer(self, prompt: str) -> str:
        if (targets := wording.targets_in(prompt, self.lexicon)) is not None:
            return wording.reply_of({slot: self._said_of(slot) for slot in targets}, self.lexicon)
        if program := prompts.program_in(prompt):
            answer = prompts.prediction_answer(run(program, self._belief).output)
        elif solution := _manual_solution(prompt):
            try:
                answer = source_of(self._lower(parse(solution)), self.lexicon)
            except InexpressibleError:
                answer = self.lexicon.spell(solution)
        else:
            return "This task is not in the bank that I know."
        return f"```\n{answer}\n```"

    def _said_of(self, slot: str) -> str:
        first, *others = self.surviving[slot]
        if others:
            return wording.UNKNOWN
        return first.formula if first else wording.AS_THE_MANUAL

    @cached_property
    def _belief(self) -> Dialect:
        """The manual wherever it still fits, and elsewhere the first variant that does."""
        return Dialect((first for first, *_ in self.surviving.values() if first), self.lexicon)

    @cached_property
    def _lower(self) -> Lowering:
        return Lowering(self._belief)

    @cached_property
    def _plan(self) -> list[_Experiment]:
        plan: list[_Experiment] = []
        for slot, hypotheses in self.surviving.items():
            if len(hypotheses) > 1 and (best := self._best_experiment(slot)):
                longer = sorted([*plan, best], key=lambda experiment: experiment.goes_last)
                source = self._source(longer)
                is_over = over_cap(source, parse(source, self.lexicon), self.lexicon)
                if sum(e.goes_last for e in longer) < 2 and not is_over:
                    plan = longer
            if sum(units(experiment.program) for experiment in plan) == MAX_UNITS:
                break
        return plan

    def _best_experiment(self, slot: str) -> _Experiment | None:
        return min(self._experiments(slot), key=lambda e: e.expected_survivors, default=None)

    def _experiments(self, slot: str) -> Iterator[_Experiment]:
        """Those that can be written with what is known, and split the slot's hypotheses."""
        known = {other for other, fitting in self.surviving.items() if len(fitting) == 1}
        if slot == "function_integer" and "integer" not in known:
            return
        rest = self._belief.changed(slot, None)
        # An integer that is under test must be written as it is, not undone for the outer rule.
        lower = Lowering(rest.by_the_manual if slot == "function_integer" else rest, known | {slot})
        dialects = [rest.changed(slot, hypothesis) for hypothesis in self.surviving[slot]]
        for source in EXPERIMENTS[slot]:
            try:
                program = compile_program(lower(parse(source)))
            except InexpressibleError:
                continue
            runs = [run_within(program, d, _STEPS_FOR_A_SEGMENT // len(dialects)) for d in dialects]
            groups = Counter((each.output, each.error) for each in runs).values()
            if len(groups) > 1 and all(each.finished for each in runs):
                goes_last = slot == "EMIT" or any(each.error for each in runs)
                yield _Experiment(program.tree, sum(n**2 for n in groups) / len(runs), goes_last)

    def _source(self, plan: Sequence[_Experiment]) -> str:
        return "\n".join(source_of(experiment.program, self.lexicon) for experiment in plan)


def _combinations(segment: Segment, surviving: Surviving) -> int:
    return prod(len(surviving[slot]) for slot in segment.slots)


def _fitting(segment: Segment, surviving: Surviving, lexicon: Lexicon) -> Surviving:
    """If nothing fits, the world is outside the catalog, and nothing is learned."""
    steps = _STEPS_FOR_A_SEGMENT // _combinations(segment, surviving)
    choices = [surviving[slot] for slot in segment.slots]
    supported: list[set[int]] = [set() for _ in choices]
    for picks in product(*(range(len(each)) for each in choices)):
        if all(pick in found for pick, found in zip(picks, supported, strict=True)):
            continue
        picked = (each[pick] for each, pick in zip(choices, picks, strict=True))
        if segment.fits(Dialect(filter(None, picked), lexicon), steps):
            for pick, found in zip(picks, supported, strict=True):
                found.add(pick)
    return {
        slot: tuple(surviving[slot][pick] for pick in sorted(found))
        for slot, found in zip(segment.slots, supported, strict=True)
        if found
    }


def _without_repeated_integer_rule(surviving: Surviving) -> Sequence[Hypothesis]:
    """The outer rule again inside functions is the same hypothesis as no rule there."""
    (outside, *others), inside = surviving["integer"], surviving["function_integer"]
    if others or outside is None or inside[0] is not None:
        return inside
    return tuple(h for h in inside if not h or (h.variant, h.k) != (outside.variant, outside.k))


def _manual_solution(prompt: str) -> str | None:
    template = _FUNCTIONS.get(prompts.function_name_in(prompt) or "")
    if template is None:
        return None
    asked = (v for v in template.choices() if f" {template.statement_for(v)}\n" in prompt)
    return next(map(template.solution_for, asked), None)
