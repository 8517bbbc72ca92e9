"""The valid argument forms from which theorems are composed. Each atom stands for any formula."""

from alienbench.worlds.alienlogic.formulas import parse_sequent

_FORMS = """
a, b |- AND(a, b)
a, b |- AND(b, a)
AND(a, b) |- a
AND(a, b) |- b
AND(a, b) |- AND(b, a)
AND(AND(a, b), c) |- a
AND(a, AND(b, c)) |- c
AND(AND(a, b), c) |- AND(a, AND(b, c))
a, b, c |- AND(AND(a, b), c)
a |- OR(a, b)
b |- OR(a, b)
a |- OR(OR(a, b), c)
c |- OR(a, OR(b, c))
AND(a, b) |- OR(a, b)
OR(a, b) |- OR(b, a)
OR(a, OR(b, c)) |- OR(OR(a, b), c)
OR(a, b), IMPL(a, c), IMPL(b, c) |- c
OR(a, b), IMPL(a, b) |- b
OR(a, b), IMPL(b, a) |- a
OR(a, b), IMPL(a, c), IMPL(b, d) |- OR(c, d)
OR(a, b), NOT(a) |- b
NOT(b), OR(a, b) |- a
OR(a, OR(b, c)), NOT(a), NOT(b) |- c
a, OR(b, c) |- OR(AND(a, b), AND(a, c))
OR(AND(a, b), AND(a, c)) |- a
IMPL(a, b), a |- b
a, IMPL(a, b) |- b
IMPL(a, IMPL(b, c)), a, b |- c
IMPL(a, b), IMPL(b, c) |- IMPL(a, c)
IMPL(a, b), IMPL(a, c) |- IMPL(a, AND(b, c))
IMPL(AND(a, b), c) |- IMPL(a, IMPL(b, c))
IMPL(a, IMPL(b, c)) |- IMPL(AND(a, b), c)
IMPL(OR(a, b), c) |- IMPL(a, c)
IMPL(IMPL(a, a), b) |- b
b |- IMPL(a, b)
IMPL(a, b) |- IMPL(c, IMPL(d, IMPL(a, AND(b, a))))
IMPL(a, b), NOT(b) |- NOT(a)
IMPL(a, b) |- IMPL(NOT(b), NOT(a))
IMPL(NOT(b), NOT(a)) |- IMPL(a, b)
IMPL(a, NOT(b)), b |- NOT(a)
NOT(a) |- IMPL(a, b)
NOT(a), NOT(b) |- AND(IMPL(a, c), IMPL(b, d))
a |- NOT(NOT(a))
NOT(NOT(a)) |- a
IMPL(NOT(a), b), NOT(b) |- a
NOT(AND(NOT(a), b)), b |- a
NOT(IMPL(a, b)) |- a
IMPL(NOT(a), c), IMPL(NOT(b), c), NOT(c) |- AND(a, b)
NOT(OR(a, b)) |- AND(NOT(a), NOT(b))
NOT(a), NOT(b) |- NOT(OR(a, b))
OR(NOT(a), NOT(b)) |- NOT(AND(a, b))
NOT(AND(a, b)) |- OR(NOT(a), NOT(b))
NOT(AND(a, b)), a |- NOT(b)
a, NOT(b) |- NOT(IMPL(a, b))
IMPL(a, b) |- OR(NOT(a), b)
IMPL(NOT(a), b) |- OR(a, b)
OR(NOT(a), b) |- IMPL(a, b)
IMPL(OR(a, NOT(a)), b) |- b
IMPL(a, b) |- AND(OR(NOT(a), b), OR(c, NOT(c)))
IMPL(IMPL(a, b), a) |- a
"""

SCHEMAS = tuple(map(parse_sequent, _FORMS.strip().splitlines()))
