"""The kinds of world. Each is imported on first use."""

from importlib import import_module

from alienbench.core.errors import unknown
from alienbench.core.world import Kind

KINDS = ("aliencode", "alienlogic", "blackbox")


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise unknown("kind of world", name, KINDS)
    kind: Kind = import_module(f"alienbench.worlds.{name}.kind").KIND
    return kind
