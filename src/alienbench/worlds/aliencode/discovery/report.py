"""A world's rule report."""

from collections.abc import Sequence
from functools import partial

from alienbench.core.discovery import RuleReport
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.discovery import wording
from alienbench.worlds.aliencode.discovery.behaviour import Claim, are_alike, holds
from alienbench.worlds.aliencode.discovery.hypotheses import Hypothesis, formula_of, hypotheses_of
from alienbench.worlds.aliencode.discovery.replies import Phrase, Said, said_in


def rule_report(targets: Sequence[str], dialect: Dialect, hard: bool = False) -> RuleReport:
    lexicon = dialect.lexicon
    truths = {slot: dialect.get(slot) for slot in targets}
    return RuleReport(
        prompts=(wording.report_prompt(targets, lexicon),),
        grade=partial(grade, targets, dialect),
        reference=wording.reply_of(
            {
                slot: true.formula if true else wording.AS_THE_MANUAL
                for slot, true in truths.items()
            },
            lexicon,
        ),
        naive=wording.reply_of(dict.fromkeys(targets, wording.AS_THE_MANUAL), lexicon),
        # A guess is one of the slot's hypotheses in the catalog, each as likely as another.
        guessing=sum(
            1 - len(rivals_of(s, dialect, hard)) / len(hypotheses_of(s, hard)) for s in targets
        ),
    )


def grade(targets: Sequence[str], dialect: Dialect, reply: str) -> dict[str, bool]:
    said = said_in(reply, dialect.lexicon)
    return {
        dialect.lexicon.name(slot): is_right(said.get(slot, Phrase.UNKNOWN), slot, dialect)
        for slot in targets
    }


def rivals_of(slot: str, dialect: Dialect, hard: bool = False) -> list[Hypothesis]:
    return [each for each in hypotheses_of(slot, hard) if not _is_true(each, slot, dialect)]


def is_right(said: Said, slot: str, dialect: Dialect) -> bool:
    if isinstance(said, Claim):
        return holds(said, slot, formula_of(slot, dialect.get(slot), dialect))
    return said is Phrase.AS_THE_MANUAL and _is_true(None, slot, dialect)


def _is_true(hypothesis: Hypothesis, slot: str, dialect: Dialect) -> bool:
    supposed, true = (formula_of(slot, each, dialect) for each in (hypothesis, dialect.get(slot)))
    return supposed == true or are_alike(slot, supposed, true)
