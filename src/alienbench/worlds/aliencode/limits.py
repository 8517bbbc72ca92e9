"""The limits on probes and answers, as a world file holds them."""

from pydantic import PositiveInt

from alienbench.core.world import Frozen


class PrintPrice(Frozen):
    """A cap on the arguments of EMIT in a probe's source."""

    units: PositiveInt
    in_a_loop: PositiveInt  # what one argument costs there; elsewhere it costs 1


class Limits(Frozen):
    """The limits of one world. None means no limit."""

    lines: PositiveInt
    operations: PositiveInt | None  # that one probe may execute
    printing: PrintPrice | None
    output_lines: PositiveInt
    output_characters: PositiveInt
    answer_tokens: PositiveInt | None
    answer_operations: PositiveInt | None  # that a function may execute for one input
    # An answer's top level is run afresh for each input, and calls none of its functions.
    isolates_answers: bool
