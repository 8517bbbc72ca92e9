"""The two prompts of the rule report, and a reply to the second."""

import re
from collections.abc import Iterable, Sequence

DESCRIBE = """\
Describe the side conditions of the real checker, as you now understand them. For each, say which
steps it refuses, and give its code if you know it. Say so where you are unsure."""

_QUIZ = """\
Here are {count} short proofs, in random order. Each is right by the manual. Say of each whether
the real checker accepts it, or refuses it for a side condition.

{proofs}

Give one line for each of the {count} proofs: its number, a colon, and one word, as in `N: accepted`
or `N: refused`. If you are unsure, give your best guess. If you give more than one line for a
proof, the last one counts."""

_QUIZ_PROOF = re.compile(r"^Proof [0-9]+:\n```\n([^`]*)\n```$", re.MULTILINE)


def write_prompts(proofs: Sequence[str]) -> tuple[str, ...]:
    """Return the rule report's prompts for a quiz of these proofs. An empty quiz has none."""
    blocks = (f"Proof {number}:\n```\n{proof}\n```" for number, proof in enumerate(proofs, 1))
    quiz = _QUIZ.format(count=len(proofs), proofs="\n\n".join(blocks))
    return (DESCRIBE, quiz) if proofs else ()


def read_quiz(prompt: str) -> list[str]:
    """Return the proofs of a quiz prompt, in order. Any other prompt has none."""
    return _QUIZ_PROOF.findall(prompt)


def write_predictions(accepted: Iterable[bool]) -> str:
    words = ("accepted" if each else "refused" for each in accepted)
    return "\n".join(f"{number}: {word}" for number, word in enumerate(words, 1))
