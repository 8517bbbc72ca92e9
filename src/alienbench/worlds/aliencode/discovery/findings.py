"""What the worked examples and each probe showed about the rules.

A program is run in the world, and again for each rival that is left in a slot that it uses, with
the other rules held true. A rival is refuted if the agent would have seen something else.

The work is counted, so that any probes take a bounded time and give the same findings everywhere.
A run that is stopped counts only for the lines that it had printed, and one that is not made
counts for nothing: the limits can miss evidence, but never make it up.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2

from alienbench.core.discovery import Contrast, Finding
from alienbench.worlds.aliencode.discovery.observations import ObservedOutput
from alienbench.worlds.aliencode.discovery.rivals import Hypothesis, rivals_of
from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.interpreter import Run, attempt
from alienbench.worlds.aliencode.language.preloading import Preloaded
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.probing import NotRunError, admitted, metered_run
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar

TRUE_STEPS = 20_000
# A rival's run gets this many steps, and so many times those of a true run that finished.
RIVAL_STEPS, RIVAL_TIMES = 2_000, 4
# The rivals' runs are paid from a budget of steps, of which one probe may spend half.
BUDGET, BUDGET_FOR_A_PROBE = 1_000_000, 50_000
STEPS_FOR_AN_EXAMPLE = 1_000_000
_STEPS_TO_START, _STEPS_FOR_A_LITERAL = 100, 4


@dataclass(frozen=True, eq=False)
class _Rival:
    slot: str
    hypothesis: Hypothesis
    dialect: Dialect


class _Evidence:
    """The rivals that are not yet refuted in one trajectory."""

    def __init__(self, dialect: Dialect, rivals: Mapping[str, Sequence[_Rival]]) -> None:
        self.dialect = dialect
        self.manuals = [r for each in rivals.values() for r in each if r.hypothesis is None]
        self.left = dict(rivals)

    def refuted_by(
        self, program: Program, allowance: int, limits: Limits | None
    ) -> tuple[set[_Rival], int]:
        """Return the rivals under which it shows something else, and the steps spent on them."""
        true = _run(program, self.dialect, TRUE_STEPS, limits)
        shown = ObservedOutput.by(true)
        refuted: set[_Rival] = set()
        spent = 0
        steps = RIVAL_STEPS + (RIVAL_TIMES * true.steps if true.finished else 0)
        loaded = Preloaded(program, self.dialect, limits.operations if limits else None)
        slots = program.slots & self.left.keys() if shown.text else set()
        # The rule of integers also reaches those in functions.
        variants = {
            s: loaded.open_at({s, "function_integer"} if s == "integer" else {s}) for s in slots
        }
        for rival in self._to_try([slot for slot in SLOTS if slot in slots]):
            if spent >= allowance:
                break
            run = _run(variants[rival.slot], rival.dialect, steps, limits)
            spent += run.steps + _STEPS_TO_START + _STEPS_FOR_A_LITERAL * len(program.literals)
            if ObservedOutput.by(run).contradicts(shown):
                refuted.add(rival)
        return refuted, spent

    def _to_try(self, slots: Sequence[str]) -> list[_Rival]:
        """List the rivals to run: the manual, even if refuted; then slots with the fewest left."""
        groups = sorted((self.left[slot] for slot in slots), key=len)
        trees = [rival for group in groups for rival in group if rival.hypothesis]
        return [manual for manual in self.manuals if manual.slot in slots] + trees

    def drop(self, refuted: set[_Rival]) -> None:
        for slot in {rival.slot for rival in refuted}:
            self.left[slot] = [rival for rival in self.left[slot] if rival not in refuted]


class Analyst:
    """Computes findings. It caches a world's rivals and what its worked examples show."""

    def __init__(
        self,
        statements: Mapping[str, str],
        dialect: Dialect,
        examples: Sequence[str],
        grammar: Grammar,
        limits: Limits,
    ) -> None:
        self._statements = statements  # of the true rule, for each target
        self._dialect = dialect
        self._examples = examples
        self._limits = limits
        self._rivals = {
            slot: [
                _Rival(slot, h, dialect.changed(slot, h)) for h in rivals_of(slot, dialect, grammar)
            ]
            for slot in statements
        }

    def findings(self, probes: Sequence[str]) -> list[Finding]:
        evidence = _Evidence(self._dialect, self._rivals)
        findings = [self._finding(evidence, self._refuted_by_examples)]
        budget = BUDGET
        seen: dict[str, set[_Rival]] = {}
        for probe in probes:
            budget += BUDGET_FOR_A_PROBE
            if probe not in seen and (program := self._program_of(probe)):
                seen[probe], spent = evidence.refuted_by(program, budget // 2, self._limits)
                budget -= spent
            findings.append(self._finding(evidence, seen.get(probe, set())))
        return findings

    def _program_of(self, probe: str) -> Program | None:
        try:
            return compile_program(admitted(probe, self._dialect.lexicon, self._limits))
        except NotRunError:
            return None

    @cached_property
    def _refuted_by_examples(self) -> set[_Rival]:
        """The rivals that the worked examples refute. The limits on probes do not apply."""
        evidence = _Evidence(self._dialect, self._rivals)
        refuted: set[_Rival] = set()
        for source in self._examples:
            program = compile_program(source, self._dialect.lexicon)
            refuted |= evidence.refuted_by(program, STEPS_FOR_AN_EXAMPLE, None)[0]
            evidence.drop(refuted)
        return refuted

    def _finding(self, evidence: _Evidence, refuted: set[_Rival]) -> Finding:
        lexicon = self._dialect.lexicon
        before = dict(evidence.left)
        evidence.drop(refuted)
        bits = {
            slot: log2((len(before[slot]) + 1) / (len(evidence.left[slot]) + 1)) for slot in before
        }
        contrast = None
        if any(bits.values()):
            slot = max(bits, key=bits.__getitem__)
            fallen = next(rival for rival in before[slot] if rival in refuted)
            ruled_out = lexicon.spell(_in_words(fallen))
            contrast = Contrast(lexicon.name(slot), self._statements[slot], ruled_out)
        return Finding(
            exposed=frozenset(lexicon.name(r.slot) for r in refuted if r.hypothesis is None),
            rivals={lexicon.name(slot): len(rivals) for slot, rivals in evidence.left.items()},
            bits=sum(bits.values()),
            contrast=contrast,
        )


def _run(program: Program, dialect: Dialect, steps: int, limits: Limits | None) -> Run:
    return (
        metered_run(program, dialect, limits, steps) if limits else attempt(program, dialect, steps)
    )


def _in_words(rival: _Rival) -> str:
    if rival.hypothesis:
        return rival.hypothesis.statement
    return f"{SLOTS[rival.slot].subject} follows the manual."
