"""The verifiers v1 taskset. That framework finds it as the package `alienbench_verifiers`."""

from importlib.util import find_spec

# Not ModuleNotFoundError, which verifiers would report as a taskset that is not installed.
if find_spec("verifiers") is None:
    raise ImportError(
        "the verifiers taskset needs the verifiers extra, in an environment without the models "
        'extra: in your clone of alienbench, run pip install ".[verifiers]"'
    )
