"""The optional interface of a kind that draws its rules from a catalog and traces discovery."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from alienbench.core.recipes import Recipe
from alienbench.core.world import Kind, Rule, World


@dataclass(frozen=True)
class RuleReport:
    """How an agent is asked for the rules: each prompt in turn, and the last reply is graded."""

    prompts: tuple[str, ...]
    grade: Callable[[str], Mapping[str, bool]]  # for each rule's id, whether it is stated
    reference: str  # a reply that states every rule
    naive: str  # the reply of someone who trusts the manual
    guessing: float  # the number of rules that random guesses would get right, on average


@dataclass(frozen=True)
class Contrast:
    """Two hypotheses about one rule, in words, that a probe told apart."""

    rule: str
    kept: str
    ruled_out: str


@dataclass(frozen=True)
class Finding:
    """What one piece of evidence showed. Each rule is judged with the other rules held true."""

    exposed: frozenset[str]  # the result would differ if one of these followed the manual
    rivals: Mapping[str, int]  # for each rule, its rivals that fit all the evidence so far
    bits: float  # the sum, over rules, of log2(hypotheses before / hypotheses after)
    contrast: Contrast | None


class CatalogWorld(World):
    @abstractmethod
    def rule_report(self) -> RuleReport | None:
        """Return how an agent is asked for the rules, or None if there is none to ask about."""

    @abstractmethod
    def rules_covered(self, reply: str) -> frozenset[str]:
        """Return the rules of which a reply to the rule report says anything legible."""

    @abstractmethod
    def findings(self, probes: Sequence[str]) -> Sequence[Finding]:
        """Return what the worked examples showed, and then what each probe did."""


def rule_report_of(world: World) -> RuleReport | None:
    return world.rule_report() if isinstance(world, CatalogWorld) else None


def findings_of(world: World, probes: Sequence[str]) -> Sequence[Finding] | None:
    return world.findings(probes) if isinstance(world, CatalogWorld) else None


class Scientist(Protocol):
    """What a model-free explorer believes. Immutable, deterministic, and fed only text."""

    def propose(self) -> str | None:
        """Return the next probe, or None when there is nothing left to learn."""

    def after(self, probe: str, result: str) -> Self:
        """Return the belief once `probe` has shown `result`."""

    def answer(self, prompt: str) -> str:
        """Return a reply to the prompt of a task or of the rule report."""


@dataclass(frozen=True, kw_only=True)
class CatalogKind(Kind):
    """A kind whose world names can have a level and a split, and whose rules a recipe can pick."""

    named_seeds: tuple[str, ...]  # among them `manual`, the world with no altered rule
    catalog: Callable[[], Mapping[str, str]]  # each rule's statement, by its name in a recipe
    from_recipe: Callable[[Recipe], World]
    # Makes a scientist from the briefing and the told rules, which only open-book arms have.
    scientist: Callable[[str, Sequence[Rule]], Scientist]
