"""The valid argument forms from which theorems are composed. Each atom stands for any formula.

A form never changes its split. Its mirror images and its instances go in the same one. Each split
needs a form with an atom for a goal and one with an atom for a premise, so that any chain can grow.
"""

from functools import cache

from alienbench.core.names import Split
from alienbench.worlds.alienlogic.kernel.formulas import Sequent, parse_sequent

_FORMS = """
train  a, b |- AND(a, b)
train  a, b |- AND(b, a)
test   AND(a, b) |- a
test   AND(a, b) |- b
train  AND(a, b) |- AND(b, a)
test   AND(AND(a, b), c) |- a
test   AND(a, AND(b, c)) |- c
train  AND(AND(a, b), c) |- AND(a, AND(b, c))
train  a, b, c |- AND(AND(a, b), c)
test   a |- OR(a, b)
test   b |- OR(a, b)
test   a |- OR(OR(a, b), c)
test   c |- OR(a, OR(b, c))
train  AND(a, b) |- OR(a, b)
train  OR(a, b) |- OR(b, a)
train  OR(a, OR(b, c)) |- OR(OR(a, b), c)
test   OR(a, b), IMPL(a, c), IMPL(b, c) |- c
train  OR(a, b), IMPL(a, b) |- b
train  OR(a, b), IMPL(b, a) |- a
test   OR(a, b), IMPL(a, c), IMPL(b, d) |- OR(c, d)
test   OR(a, b), NOT(a) |- b
test   NOT(b), OR(a, b) |- a
test   OR(a, OR(b, c)), NOT(a), NOT(b) |- c
test   a, OR(b, c) |- OR(AND(a, b), AND(a, c))
train  OR(AND(a, b), AND(a, c)) |- a
train  IMPL(a, b), a |- b
train  a, IMPL(a, b) |- b
train  IMPL(a, IMPL(b, c)), a, b |- c
test   IMPL(a, b), IMPL(b, c) |- IMPL(a, c)
train  IMPL(a, b), IMPL(a, c) |- IMPL(a, AND(b, c))
test   IMPL(AND(a, b), c) |- IMPL(a, IMPL(b, c))
test   IMPL(a, IMPL(b, c)) |- IMPL(AND(a, b), c)
train  IMPL(OR(a, b), c) |- IMPL(a, c)
test   IMPL(IMPL(a, a), b) |- b
test   b |- IMPL(a, b)
train  IMPL(a, b) |- IMPL(c, IMPL(d, IMPL(a, AND(b, a))))
train  IMPL(a, b), NOT(b) |- NOT(a)
train  IMPL(a, b) |- IMPL(NOT(b), NOT(a))
train  IMPL(NOT(b), NOT(a)) |- IMPL(a, b)
train  IMPL(a, NOT(b)), b |- NOT(a)
train  NOT(a) |- IMPL(a, b)
train  NOT(a), NOT(b) |- AND(IMPL(a, c), IMPL(b, d))
test   a |- NOT(NOT(a))
test   NOT(NOT(a)) |- a
train  IMPL(NOT(a), b), NOT(b) |- a
test   NOT(AND(NOT(a), b)), b |- a
train  NOT(IMPL(a, b)) |- a
train  IMPL(NOT(a), c), IMPL(NOT(b), c), NOT(c) |- AND(a, b)
train  NOT(OR(a, b)) |- AND(NOT(a), NOT(b))
train  NOT(a), NOT(b) |- NOT(OR(a, b))
test   OR(NOT(a), NOT(b)) |- NOT(AND(a, b))
test   NOT(AND(a, b)) |- OR(NOT(a), NOT(b))
test   NOT(AND(a, b)), a |- NOT(b)
train  a, NOT(b) |- NOT(IMPL(a, b))
test   IMPL(a, b) |- OR(NOT(a), b)
test   IMPL(NOT(a), b) |- OR(a, b)
test   OR(NOT(a), b) |- IMPL(a, b)
train  IMPL(OR(a, NOT(a)), b) |- b
test   IMPL(a, b) |- AND(OR(NOT(a), b), OR(c, NOT(c)))
test   IMPL(IMPL(a, b), a) |- a
"""

_ROWS = [row.split(maxsplit=1) for row in _FORMS.strip().splitlines()]

# A form's text is its name, which tasks and worked examples record as a template.
TEMPLATE_SPLITS = {text: Split(split) for split, text in _ROWS}
SCHEMAS = {parse_sequent(text): text for text in TEMPLATE_SPLITS}


@cache
def forms_of(split: Split | None) -> tuple[Sequent, ...]:
    return tuple(form for form, text in SCHEMAS.items() if split in (None, TEMPLATE_SPLITS[text]))
