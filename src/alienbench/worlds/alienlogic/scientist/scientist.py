"""The scientist's loop: propose a probe, learn from its verdict, and answer from the belief."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from alienbench.core.answers import split
from alienbench.core.names import Level
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.discovery.evidence import evidence_of
from alienbench.worlds.alienlogic.discovery.wording import DESCRIBE, read_quiz, write_predictions
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.proofs import Line, Trail, write_proof
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.levels.config import LEVELS, hypotheses
from alienbench.worlds.alienlogic.prover.prover import find_certificate, find_proof
from alienbench.worlds.alienlogic.rules.grammar import family
from alienbench.worlds.alienlogic.rules.statements import statement
from alienbench.worlds.alienlogic.scientist.belief import Belief
from alienbench.worlds.alienlogic.scientist.experiments import design
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE, read_prompt

_SEARCH_BUDGET = 1_000
_UNKNOWN_LEVEL_LINES = 100


@dataclass(frozen=True, eq=False)
class LogicScientist:
    """An immutable scientist. In an open-book arm it is `told` the conditions, and never probes."""

    belief: Belief
    lines: int  # the most that a probe may have
    told: tuple[Condition, ...] = ()
    seen: int = 0

    @classmethod
    def beginning(cls, briefing: str, told: Sequence[Condition] = ()) -> Self:
        """Return a scientist that has read the level and the worked examples from a briefing.

        The manual gives the level. A worked example is a proof's block, then its verdict's.
        """
        # `easy` has the manual of the paper's size, and is taken for that.
        level = next((each for each in reversed(Level) if LEVELS[each].manual in briefing), None)
        lines = LEVELS[level].limits.lines if level else _UNKNOWN_LEVEL_LINES
        scientist = cls(Belief({} if told else _priors(level or Level.HARD)), lines, tuple(told))
        for probe, result in pairwise(part.text for part in split(briefing) if part.fenced):
            scientist = scientist.after(probe, result)
        return scientist

    def propose(self) -> str | None:
        return self._probe

    def after(self, probe: str, result: str) -> Self:
        belief = self.belief.after(evidence_of(probe, result))
        return replace(self, belief=belief, seen=self.seen + 1)

    def answer(self, prompt: str) -> str:
        believed = self._believed
        if prompt == DESCRIBE:
            statements = [f"- {statement(condition)}" for condition in believed.conditions]
            return "\n".join(statements) or "I know of no side condition."
        if quiz := read_quiz(prompt):
            return write_predictions(believed.accepts(read_proof(proof).lines) for proof in quiz)
        theorem = read_prompt(prompt)
        if find_certificate(theorem, believed):
            return DECLINE
        proof = find_proof(theorem, believed, _SEARCH_BUDGET, self._risk)
        proof = proof or find_proof(theorem, believed, _SEARCH_BUDGET)
        return f"```\n{write_proof(proof)}\n```" if proof else DECLINE

    @cached_property
    def _probe(self) -> str | None:
        proof = design(stream("scientist", self.seen), self.belief, self.lines)
        return write_proof(proof) if proof else None

    @cached_property
    def _believed(self) -> Rulebook:
        return Rulebook(self.told or self.belief.likeliest())

    def _risk(self, line: Line, trail: Trail) -> float:
        return self.belief.risk([each.id for each in self.belief.possible.refusing(line, trail)])


def _priors(level: Level) -> dict[str, float]:
    counts, families = LEVELS[level].sizes.conditions, Counter(map(family, hypotheses(level)))
    shares = {name: counts.get(name, 0) / size for name, size in families.items()}
    return {each.id: share for each in hypotheses(level) if (share := shares[family(each)])}
