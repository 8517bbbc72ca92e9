"""The tasks `alienbench/aliencode` and `alienbench/alienlogic` of Inspect.

Inspect imports this package at the start of every eval, whatever its task. So all that a
trajectory needs is imported only once one of ours is made.
"""

from importlib.util import find_spec

from alienbench.core.extras import needs_extra

if find_spec("inspect_ai") is None:
    raise ImportError(needs_extra("an Inspect task", "inspect"))

from alienbench.adapters.inspect.tasks import aliencode, alienlogic

__all__ = ["aliencode", "alienlogic"]
