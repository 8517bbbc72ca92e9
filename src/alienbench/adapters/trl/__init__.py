"""The environment for TRL's `GRPOTrainer`. TRL asks for no base class, so this needs no torch."""

from alienbench.adapters.trl.factory import environment_factory

__all__ = ["environment_factory"]
