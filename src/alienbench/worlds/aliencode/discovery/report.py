"""A world's rule report."""

from collections.abc import Sequence
from functools import partial

from alienbench.core.discovery import RuleReport
from alienbench.worlds.aliencode.discovery import wording
from alienbench.worlds.aliencode.discovery.claims import Claim, holds
from alienbench.worlds.aliencode.discovery.replies import Phrase, Said, said_in
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar


def rule_report(
    prompt: str, targets: Sequence[str], dialect: Dialect, grammar: Grammar
) -> RuleReport:
    lexicon = dialect.lexicon
    return RuleReport(
        prompts=(prompt,),
        grade=partial(grade, targets, dialect),
        reference=wording.reply_of(
            {slot: wording.said_of(dialect.get(slot)) for slot in targets}, lexicon
        ),
        naive=wording.reply_of(dict.fromkeys(targets, wording.AS_THE_MANUAL), lexicon),
        guessing=sum(_chance_of_a_guess(slot, dialect, grammar) for slot in targets),
    )


def grade(targets: Sequence[str], dialect: Dialect, reply: str) -> dict[str, bool]:
    said = said_in(reply, dialect.lexicon)
    return {
        dialect.lexicon.name(slot): is_right(said.get(slot, Phrase.UNKNOWN), slot, dialect)
        for slot in targets
    }


def covered(lexicon: Lexicon, reply: str) -> frozenset[str]:
    said = said_in(reply, lexicon)
    return frozenset(lexicon.name(slot) for slot in said if said[slot] is not Phrase.MALFORMED)


def is_right(said: Said, slot: str, dialect: Dialect) -> bool:
    if said is Phrase.AS_THE_MANUAL:
        undone = dialect.without(slot).in_force(slot)
        said = Claim((undone or SLOTS[slot]).term, SLOTS[slot].names)
    return isinstance(said, Claim) and holds(said, slot, dialect.in_force(slot))


def _chance_of_a_guess(slot: str, dialect: Dialect, grammar: Grammar) -> float:
    """Return how often a guess is the true tree, if half are the manual and half are drawn."""
    rule = dialect.get(slot)
    return 0.5 * (grammar.chance_of(rule) if rule else 1)
