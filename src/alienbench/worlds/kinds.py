"""The kinds of world. Each is imported on first use."""

from importlib import import_module

from alienbench.core.errors import unknown
from alienbench.core.wording import clipped
from alienbench.core.world import Kind

KINDS = ("aliencode", "alienlogic", "blackbox")


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise unknown("kind of world", clipped(name), KINDS)
    kind: Kind = import_module(f"alienbench.worlds.{name}.kind").KIND
    return kind
