"""The one reader of replies: the last answer counts, whatever wraps it. See docs/answers.md.

`tokens` drops the reasoning, `parts` cuts the rest into blocks and prose, each `Form` finds its
answers in those, and `pick` takes the last that the `remarks` around it leave standing.
"""

from alienbench.core.answers.forms import Answer, Form, Piece, Rank, after_label, labels, rank_of
from alienbench.core.answers.parts import Part, split
from alienbench.core.answers.pick import last_answer

__all__ = [
    "Answer",
    "Form",
    "Part",
    "Piece",
    "Rank",
    "after_label",
    "labels",
    "last_answer",
    "rank_of",
    "split",
]
