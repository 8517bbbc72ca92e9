"""The one reader of replies: the last answer counts, whatever wraps it. See docs/answers.md.

`tokens` drops the reasoning, `parts` cuts the rest into blocks and prose, each of the `forms` finds
its answers in those, and `pick` takes the last that the `remarks` around it leave standing.
"""

from alienbench.core.answers.parts import Part, split
from alienbench.core.answers.pick import last_answer

__all__ = ["Part", "last_answer", "split"]
