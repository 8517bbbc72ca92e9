"""An explorer with no model. It knows the catalog, and of a world only the text that it is shown.

Each line before a refusal rules out every condition that would have refused it. A refusal leaves
its code with a few suspects. So a probe is a row of drills, ordered to put one open question at a
time: the first refusal then names its condition, and all that came before it is learnt as well.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Self

from alienbench.core.answers import split
from alienbench.core.world import Rule
from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other
from alienbench.worlds.alienlogic.catalog.context import USE_LIMITS
from alienbench.worlds.alienlogic.conditions import Rulebook
from alienbench.worlds.alienlogic.discovery.sightings import sighting
from alienbench.worlds.alienlogic.discovery.wording import DESCRIBE, read_quiz, write_calls
from alienbench.worlds.alienlogic.drills import Drill, all_drills, pack
from alienbench.worlds.alienlogic.proofs import write_proof
from alienbench.worlds.alienlogic.prover import find_proof
from alienbench.worlds.alienlogic.reader import read_proof
from alienbench.worlds.alienlogic.wording import DECLINE, read_prompt

_DRILLS_IN_A_PROBE = 24
_SEARCH_BUDGET = 1_000


@dataclass(frozen=True)
class LogicScientist:
    """The ids of the conditions that still fit the evidence, and the suspects for each code.

    In an open-book arm it has also been `told` the conditions.
    """

    possible: frozenset[str] = frozenset(CATALOG)
    suspects: Mapping[str, frozenset[str]] = field(default_factory=dict, hash=False)
    told: frozenset[str] = frozenset()

    @classmethod
    def from_briefing(cls, briefing: str, rules: Sequence[Rule] = ()) -> Self:
        """A worked example is a block with a proof, then a block with its verdict."""
        told = frozenset(rule.id for rule in rules)
        belief = cls(possible=told, told=told) if told else cls()
        for probe, result in pairwise(part.text for part in split(briefing) if part.fenced):
            belief = belief.after(probe, result)
        return belief

    def propose(self) -> str | None:
        if self.told:
            return None
        drills = list(islice(self._plan(), _DRILLS_IN_A_PROBE))
        return write_proof(pack(drills)) if drills else None

    def after(self, probe: str, result: str) -> Self:
        seen = sighting(probe, result)
        suspects = dict(self.suspects)
        if seen.code:
            suspects[seen.code] = suspects.get(seen.code, seen.suspects) & seen.suspects
        return replace(self, possible=self.possible - seen.cleared, suspects=suspects)._settled()

    def answer(self, prompt: str) -> str:
        if prompt == DESCRIBE:
            statements = [f"- {condition.statement}" for condition in self._believed.conditions]
            return "\n".join(statements) or "I know of no side condition."
        if quiz := read_quiz(prompt):
            return write_calls(not self._believed.broken_by(read_proof(p).lines) for p in quiz)
        proof = find_proof(read_prompt(prompt), self._believed, _SEARCH_BUDGET)
        return f"```\n{write_proof(proof)}\n```" if proof else DECLINE

    @cached_property
    def _believed(self) -> Rulebook:
        """One suspect for each code. What no refusal has pointed to is taken to be absent."""
        return _rulebook(self.told or frozenset(map(_likeliest, self.suspects.values())))

    def _settled(self) -> Self:
        """A code's only suspect is active: it has no other code, and its rivals are absent."""
        named = {name: code for code, ids in self.suspects.items() if len(ids) == 1 for name in ids}
        possible = frozenset(
            name
            for name in self.possible
            if name in named
            or not any(exclude_each_other(CATALOG[name], CATALOG[other]) for other in named)
        )
        suspects = {
            code: left
            for code, ids in self.suspects.items()
            if (left := frozenset(name for name in ids & possible if named.get(name, code) == code))
        }
        settled = replace(self, possible=possible, suspects=suspects)
        return self if settled == self else settled._settled()

    def _plan(self) -> Iterator[Drill]:
        """Each drill is the one that asks least, given that all before it were accepted."""
        possible = self.possible
        useful = dict(all_drills(hard=True))
        while True:
            # To break all of a code's suspects is to be refused for sure, and to learn nothing.
            certain = [ids & possible for ids in self.suspects.values()]
            useful = {
                drill: asked
                for drill, broken in useful.items()
                if (asked := broken & possible) and not any(ids <= asked for ids in certain)
            }
            if not useful:
                return
            drill = min(useful, key=lambda drill: len(useful[drill]))
            yield drill
            possible -= useful[drill]
            if USE_LIMITS.get(drill.rule) in possible:
                useful = {other: ids for other, ids in useful.items() if other.rule != drill.rule}


def _likeliest(ids: frozenset[str]) -> str:
    """It is not told the level, and most levels have no hard condition."""
    return min(ids, key=lambda name: (CATALOG[name].is_hard, name))


def _rulebook(ids: frozenset[str]) -> Rulebook:
    return Rulebook(condition for condition in CATALOG.values() if condition.id in ids)
