"""What an agent reads. It is the same in every world of a level."""

from alienbench.core.errors import InputError
from alienbench.core.world import Tool
from alienbench.worlds.alienlogic.formulas import MAX_FORMULA_DEPTH, FormulaReader, Sequent
from alienbench.worlds.alienlogic.proofs import write_header
from alienbench.worlds.alienlogic.reader import MAX_BOX_DEPTH, MAX_LINES

DECLINE = "ANSWER: UNPROVABLE"

TOOL = Tool(
    name="check_proof",
    argument="proof",
    description="Check one proof, from PROOF to END. Gives ACCEPTED, or the first refused line.",
)

MANUAL = f"""\
This is natural deduction for classical propositional logic, in Fitch's style.

### Formulas

A formula is an atom (a name such as `p`), `BOT` (falsehood), `NOT(a)`, `AND(a, b)`, `OR(a, b)` or
`IMPL(a, b)` (a implies b). There are no infix operators.

### Proofs

```
PROOF
premises: IMPL(rain, wet), NOT(wet)
goal: NOT(rain)
1. IMPL(rain, wet) [premise]
2. NOT(wet) [premise]
3. | rain [assume]
4. | wet [IMPL_E 1, 3]
5. | BOT [NOT_E 4, 2]
6. NOT(rain) [NOT_I 3-5]
END
```

Number the lines 1, 2, 3 and so on. Each has one `|` for every box around it, a formula, and in
square brackets its rule and what it cites. The last line is the goal, outside every box. A proof
has at most {MAX_LINES:,} lines. Boxes nest at most {MAX_BOX_DEPTH} deep, and formulas \
{MAX_FORMULA_DEPTH}.

### Rules

`m` and `n` are earlier lines. `i-j` and `k-l` are ranges.

| Rule | From | It gives |
|---|---|---|
| `premise` | | a premise of the header: outside every box, one line for each |
| `assume` | | any formula, as the first line of a new box |
| `reit m` | `a` | `a` |
| `AND_I m, n` | `a` on line m, `b` on line n | `AND(a, b)` |
| `AND_E1 m` | `AND(a, b)` | `a` |
| `AND_E2 m` | `AND(a, b)` | `b` |
| `OR_I1 m` | `a` | `OR(a, b)` |
| `OR_I2 m` | `b` | `OR(a, b)` |
| `OR_E m, i-j, k-l` | `OR(a, b)`, a box i-j from `a` to `c`, a box k-l from `b` to `c` | `c` |
| `IMPL_I i-j` | a box from `a` to `b` | `IMPL(a, b)` |
| `IMPL_E m, n` | `IMPL(a, b)` and `a`, in either order | `b` |
| `NOT_I i-j` | a box from `a` to `BOT` | `NOT(a)` |
| `NOT_E m, n` | `a` and `NOT(a)`, in either order | `BOT` |
| `BOT_E m` | `BOT` | any formula |
| `DNE m` | `NOT(NOT(a))` | `a` |
| `LEM` | | `OR(a, NOT(a))` |

### Boxes

Only `assume` goes deeper, by one `|`. A box is closed by a line with fewer bars, or by an `assume`
with as many. A line in a closed box cannot be cited on its own. A range runs from the assumption of
one box to a line of that same box, which may be the assumption itself, and is cited from just
outside that box. The two boxes of `OR_E` may be written in either order.

### Verdicts

The checker accepts a proof, or names its first refused line. A mistake against these rules comes
with a reason. A step that follows them and is refused all the same comes only with the code of a
side condition. One code always means one condition, and its letters mean nothing."""

# Every rule is here, so that what is left out says nothing of a world's conditions.
SHORT_MANUAL = """\
Natural deduction, Fitch style. A line has a number, one | for each box around it, a formula and a \
rule, as in `4. | q [IMPL_E 1, 3]`. The last line is the goal, outside every box.

premise: a premise, once, outside boxes
assume: any formula, with one more |; opens a box
reit m: repeats line m
AND_I m, n: a, b => AND(a, b)
AND_E1 m: AND(a, b) => a; AND_E2 gives b
OR_I1 m: a => OR(a, b); OR_I2 is from b
OR_E m, i-j, k-l: OR(a, b), box a to c, box b to c => c
IMPL_I i-j: box a to b => IMPL(a, b)
IMPL_E m, n: IMPL(a, b), a => b
NOT_I i-j: box a to BOT => NOT(a)
NOT_E m, n: a, NOT(a) => BOT
BOT_E m: BOT => anything
DNE m: NOT(NOT(a)) => a
LEM: OR(a, NOT(a))

IMPL_E and NOT_E cite in either order. A box closes at a line with fewer bars, or an assume with \
as many. Then cite it only as a range, from just outside. A hidden side condition may refuse \
a step, showing only its code."""

_PROMPT = """\
Prove this theorem so that the checker accepts your proof, or say that no such proof exists.

```
{header}
```

Give a whole proof, from PROOF to END, in a fenced block, with exactly these premises and this goal.
If the checker would accept no proof of it, however long, write `{decline}` on a line of its
own instead. If you give more than one answer, the last one counts."""


def write_prompt(theorem: Sequent) -> str:
    return _PROMPT.format(header=write_header(theorem), decline=DECLINE)


def read_prompt(prompt: str) -> Sequent:
    fields = dict(row.split(":", 1) for row in prompt.splitlines() if ":" in row)
    if "premises" not in fields or "goal" not in fields:
        raise InputError("the prompt states no theorem")
    reader = FormulaReader()
    return Sequent(reader.premises(fields["premises"]), reader.one(fields["goal"]))
