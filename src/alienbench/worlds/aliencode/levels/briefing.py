"""A world's whole manual: the language, what a rule may depend on, and every limit.

It depends on the level and on the operations' names, and never on a rule or the split.
"""

from alienbench.worlds.aliencode import probing
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.levels.config import LEVELS, LevelConfig
from alienbench.worlds.aliencode.tasks import prompts

_OPENING = """\
## Where the real language may differ

A hidden rule changes one thing: a kind of literal, an operation, or a statement. Integer literals \
inside a function may have a rule of their own, which then replaces that of other integers. The \
statements that may differ are `SET` with several names, \
`SWEEP` (in the items that it goes through) and `DELIVER`.

The rule of `DELIVER` depends on the type of the value. It touches only the result of a call that \
is written outside every function, or that the grader of a task makes. For any other call, \
`DELIVER` follows the manual."""
_GUARDS = """\
Any other rule has at most {cases} cases. Which of them holds may depend on the operands (their \
parity, sign, size against a small bound, length or number, type, or which is the larger) and on \
the place where it is written (inside a function, or in the block of a loop), and on \
nothing else. A loop's block takes in neither its first line nor a function defined there."""
_NO_GUARDS = "Any other rule has one case, whatever the operands and the place."
_COMPOSED = " A case may make two changes, one after the other."


def manual_of(config: LevelConfig, lexicon: Lexicon) -> str:
    cases, limits = len(config.grammar.cases), config.limits
    guards = _GUARDS.format(cases=cases) if cases > 1 else _NO_GUARDS
    parts = [
        lexicon.spell(config.manual.text),
        _OPENING,
        guards + _COMPOSED * bool(config.grammar.composed),
        "## Probes and tasks",
        f"A probe is one program. {probing.in_words(limits, lexicon)}",
        "A task asks for a function, for what a program prints, or for the integer literal that "
        f"makes a program print a given line. {prompts.caps_on_answers(limits)}",
    ]
    return "\n\n".join(parts)


def level_in(briefing: str, lexicon: Lexicon) -> LevelConfig | None:
    """Return the level whose manual a briefing holds."""
    return next((each for each in LEVELS.values() if manual_of(each, lexicon) in briefing), None)
