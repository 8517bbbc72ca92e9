"""A preloaded program does what a fresh load of it would."""

import pytest
from support.aliencode import dialect

from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.preloading import Preloaded
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.trees import Effect, always

SOURCE = "SET x AS 7\nEMIT(GAUGE('ab'), 1.5)\nANNEX(x, 'c')\nEMIT(x)"


def reading_integers_as(text):
    return Dialect([always(Effect("integer", "stored", formula(text), ""))])


@pytest.mark.parametrize("operations", [None, 3])
@pytest.mark.parametrize("integers", ["n + 1", "[n]", "n // 0"])
def test_each_run_with_another_rule_is_that_of_a_fresh_load(integers, operations):
    program, world = compile_program(SOURCE), reading_integers_as(integers)
    other = world.changed("GAUGE", dialect("GAUGE scaled=2").get("GAUGE"))
    variant = Preloaded(program, world, operations).open_at({"GAUGE"})
    fresh = attempt(program, other, 1000, operations=operations)
    assert [attempt(variant, other, 1000, operations=operations) for _ in range(2)] == [fresh] * 2


def test_a_literal_is_rewritten_wherever_it_stands():
    world = reading_integers_as("n + 1")
    program = compile_program("CRAFT f():\n    DELIVER 7\nEMIT(7, f(), 2)")
    assert attempt(Preloaded(program, world, None).rewritten(7, 30), world, 1000).text == "31 31 3"
