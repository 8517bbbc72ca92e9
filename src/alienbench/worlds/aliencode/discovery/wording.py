"""The wording of the rule report: its prompt, reading that back, and writing a reply."""

import re
from collections.abc import Mapping, Sequence

from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.rules.trees import Alteration

AS_THE_MANUAL = "as the manual"
UNKNOWN = "unknown"

_OPENING = "Report what you believe the real language does."
_PROMPT = """\
{opening} Each target below is given with its operands, and with what the manual says of it. Any \
of them may or may not differ from the manual.

```
{targets}
```

Reply with one fenced block that has one line for each target, in one of these forms:

- `TARGET(operands) = expression`, with the operands as above
- `TARGET(operands) = {as_the_manual}`
- `TARGET(operands) = {unknown}`

An expression says what the target gives, does to a list, or prints. It is graded by its \
behaviour on many inputs, by type and value, so any equivalent expression will do. It must hold \
for sequences of every kind and length that the target takes. If a target has several lines, the \
last one counts.

Expressions are written as in Python, not in AlienCode, and nothing in them is altered. Operands \
are real values, except that the operand of a literal is the value as it is written. `args` is \
the list of all the arguments. `items` is that too, or the sequence that is the only argument. \
Where there is only a `stop`, `start` is 0. `in_function` and `in_loop` are true when the target \
is written inside a function, or in the block of a loop.

- Values: numbers, `'text'`, `True`, `False`, `None`, `[x, y]`, `(x, y)`.
- Python's arithmetic, bitwise, comparison and logical operators, `x if c else y`, indexes, \
slices and list comprehensions. `x; y` does x and then gives y. `type(x) == int` tests a type.
- As in Python, but giving a list where Python gives an iterator: `abs`, `all`, `any`, `bool`, \
`ceil`, `enumerate`, `filter`, `float`, `floor`, `int`, `len`, `list`, `map`, `max`, `min`, \
`print`, `range`, `reversed`, `round`, `sorted`, `str`, `sum`, `tuple`, `zip`.
- On a list: `append(s, v)`, `insert(s, i, v)` and `put(s, i, v)` change it and give `None`; \
`pop(s, i)` removes an item and gives it.
- On a sequence: `count(s)` is the number of true items; `distinct(s)` lists the items without \
repeats; `join(s, text)` is the items as they print, with the text between.
- On a string: `lower(s)`, `upper(s)`, `swapcase(s)`; `shift(s, n)` moves each letter n places \
round the alphabet."""

_RESULTS = {
    "assignment": ": what the names get, in order",
    "SWEEP": ": the items that it goes through, in order",
    "DELIVER": ": what the caller gets",
}


def heading(slot: str) -> str:
    return f"{slot}({SLOTS[slot].operands})"


def report_prompt(targets: Sequence[str], lexicon: Lexicon = USUAL) -> str:
    listed = listed_targets(targets, lexicon)
    return _PROMPT.format(
        opening=_OPENING, targets=listed, as_the_manual=AS_THE_MANUAL, unknown=UNKNOWN
    )


def listed_targets(targets: Sequence[str], lexicon: Lexicon) -> str:
    return lexicon.spell("\n".join(map(_listed, targets)))


def _listed(slot: str) -> str:
    said = "same as integer" if slot == "function_integer" else SLOTS[slot].manual
    about = SLOTS[slot].shown_as
    about = about.rstrip(",") + _RESULTS.get(slot, "")
    return f"{heading(slot)} = {said}" + (f"  # {about}" if about else "")


def targets_in(prompt: str, lexicon: Lexicon = USUAL) -> list[str] | None:
    """Return the slots that a rule report's prompt asks about, or None for any other prompt."""
    if _OPENING not in prompt:
        return None
    slots = {lexicon.name(slot): slot for slot in SLOTS}
    return [slots[name] for name in re.findall(r"^(\w+)\(", prompt, re.MULTILINE) if name in slots]


def said_of(rule: Alteration | None) -> str:
    return rule.formula if rule else AS_THE_MANUAL


def reply_of(said: Mapping[str, str], lexicon: Lexicon = USUAL) -> str:
    lines = "\n".join(f"{lexicon.spell(heading(slot))} = {text}" for slot, text in said.items())
    return f"```\n{lines}\n```"
