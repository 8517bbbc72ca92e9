"""What a world with a catalog can tell about the discovery of its rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class RuleReport:
    """The `prompts` are put in turn, in one closed-book copy, and the last reply is graded."""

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
