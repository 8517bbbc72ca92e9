"""The verifiers v1 taskset. That framework finds it as the package `alienbench_verifiers`."""

from importlib.util import find_spec

from alienbench.core.extras import needs_extra

# Not ModuleNotFoundError, which verifiers would report as a taskset that is not installed.
if find_spec("verifiers") is None:
    raise ImportError(needs_extra("the taskset, in an environment without `models`,", "verifiers"))
