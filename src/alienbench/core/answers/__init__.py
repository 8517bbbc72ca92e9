"""Extracting the answer from a reply: the last one counts, whatever wraps it.

`tokens` drops the reasoning, `parts` cuts the rest into blocks and prose, each of the `forms` finds
its candidates in those, and `pick` takes the last one that is not withdrawn by the prose around it,
which `remarks` reads. See docs/answers.md.
"""

from alienbench.core.answers.parts import Part, split
from alienbench.core.answers.pick import last_answer

__all__ = ["Part", "last_answer", "split"]
