"""What a task asks, and how a scientist reads that back."""

from alienbench.core.errors import InputError
from alienbench.worlds.alienlogic.kernel.formulas import FormulaReader, Sequent
from alienbench.worlds.alienlogic.kernel.proofs import write_header

DECLINE = "ANSWER: UNPROVABLE"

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
