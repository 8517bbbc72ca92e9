"""The taskset id `alienbench-verifiers`: verifiers looks for a top-level package of that name."""

from alienbench.adapters.verifiers.harness import AlienBenchHarness
from alienbench.adapters.verifiers.taskset import AlienBenchEnv, AlienBenchTaskset

__all__ = ["AlienBenchEnv", "AlienBenchHarness", "AlienBenchTaskset"]
