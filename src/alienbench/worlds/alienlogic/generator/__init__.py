"""From a seed to a world. Nothing that grades or verifies imports it."""
