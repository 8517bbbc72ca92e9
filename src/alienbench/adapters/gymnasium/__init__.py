"""Importing this registers the environment, so that no import need come before:

gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world="aliencode-tiny-train")
"""

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        "the Gymnasium environment needs the gymnasium extra: in your clone of alienbench, run "
        'pip install ".[gymnasium]"'
    ) from error

gymnasium.register("AlienBench-v0", entry_point=f"{__name__}.environment:AlienBenchEnv")
