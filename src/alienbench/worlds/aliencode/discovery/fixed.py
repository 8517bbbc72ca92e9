"""The probes of the fixed arm: what a careful tester would write from the manual alone.

The tester goes through every part of the manual again and again, with new values each time, and
fills each call to its limits. Literals and lists come first, because all other checks are written
with them. Probes take turns at the top level and in a function, and some checks are in a loop. A
check that may well end in an error closes its probe, where it can hide no other.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.discovery.experiments import (
    IN_FUNCTION,
    Experiment,
    probe_of,
    written,
)
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import Place
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.probing import NotRunError, admitted
from alienbench.worlds.aliencode.rules.operands import draw_arguments

_FIRST = ("integer", "function_integer", "string", "EMIT", "STRAND")
_TIMES_FIRST = 6
_CLOSING = ("PLUCK", "ANNEX", "EXPEL", "IMPRINT", "STRAIN")
_SHARE_IN_A_LOOP = 0.25
_WAITING = 16


def fixed_probes(
    name: str, number: int, slots: Sequence[str], limits: Limits, lexicon: Lexicon
) -> list[str]:
    """Return `number` probes. `slots` are those that the manual describes."""
    return list(islice(_probes(stream(name, "fixed probes"), slots, limits, lexicon), number))


def _probes(rng: Random, slots: Sequence[str], limits: Limits, lexicon: Lexicon) -> Iterator[str]:
    waiting = list(_FIRST * _TIMES_FIRST)
    for number in count():
        in_function = number % 2 == 1
        if len(waiting) < _WAITING:
            waiting += rng.sample(slots, len(slots))
        chosen: list[Experiment] = []
        source = ""
        for slot in list(waiting):
            place = Place(in_function, rng.random() < _SHARE_IN_A_LOOP and slot != "EMIT")
            longer = [*chosen, Experiment(slot, place, draw_arguments(slot, rng))]
            longer.sort(key=lambda experiment: experiment.slot in _CLOSING)
            is_here = IN_FUNCTION.get(slot, in_function) == in_function
            if is_here and (text := _source(longer, in_function, limits, lexicon)):
                chosen, source = longer, text
                waiting.remove(slot)
            elif is_here and not chosen:
                waiting.remove(slot)  # it fits in no probe
        if source:
            yield source


def _source(
    experiments: Sequence[Experiment], in_function: bool, limits: Limits, lexicon: Lexicon
) -> str | None:
    """Write a probe that prints each result by itself. Return None if it is over a limit."""
    operations = sum(each.operations + (each.slot != "EMIT") for each in experiments)
    if operations > (limits.operations or operations) or len(experiments) > limits.output_lines:
        return None
    if sum(each.slot in _CLOSING for each in experiments) > 1:
        return None
    groups = [[written(each, str(n), lambda slot: None)] for n, each in enumerate(experiments)]
    source = source_of(probe_of(groups, in_function), lexicon)
    try:
        admitted(source, lexicon, limits)
    except NotRunError:
        return None
    return source
