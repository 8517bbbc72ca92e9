"""The tasks `alienbench/aliencode` and `alienbench/alienlogic` of Inspect.

Inspect imports this package at the start of every eval, whatever its task. So all that a
trajectory needs is imported only once one of ours is made.
"""

from importlib.util import find_spec

if find_spec("inspect_ai") is None:
    raise ImportError(
        "the Inspect tasks need the inspect extra: in your clone of alienbench, run "
        'pip install ".[inspect]"'
    )

from alienbench.adapters.inspect.tasks import aliencode, alienlogic

__all__ = ["aliencode", "alienlogic"]
