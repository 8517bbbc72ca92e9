"""The Gymnasium environment. Importing this registers it, so this call needs no import:

gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world="aliencode-tiny-train")
"""

from alienbench.core.extras import needs_extra

try:
    import gymnasium
except ImportError as error:
    raise ImportError(needs_extra("the Gymnasium environment", "gymnasium")) from error

gymnasium.register("AlienBench-v0", entry_point=f"{__name__}.environment:AlienBenchEnv")
