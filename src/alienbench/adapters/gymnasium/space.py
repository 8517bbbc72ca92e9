"""The space of all text, and how an `AsyncVectorEnv` passes it between processes.

Gymnasium's `Text` needs a table of its characters, and a vector reads it out of shared memory only
once, before any observation has been written. Here the vector gets a view, which is never stale.
"""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import (
    create_shared_memory,
    read_from_shared_memory,
    write_to_shared_memory,
)

_SAMPLE_LENGTH = 80
_SLOT_BYTES = 2**22
_HEADER_BYTES = 4


class AnyText(Text):
    """The space of all strings. Its character set and length only affect `sample`."""

    def __init__(self) -> None:
        super().__init__(_SAMPLE_LENGTH, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "AnyText()"


class _SharedTexts(Sequence[str]):
    """A view of shared memory. A vector returns its deep copy, a tuple, unless `copy=False`."""

    def __init__(self, slots: Sequence[Any]) -> None:
        self._slots = slots

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        slot = self._slots[index]
        size = int.from_bytes(slot[:_HEADER_BYTES], "big")
        return slot[_HEADER_BYTES : _HEADER_BYTES + size].decode("utf-8")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    return tuple(ctx.RawArray("c", _HEADER_BYTES + _SLOT_BYTES) for _ in range(n))


@read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: Sequence[Any], n: int = 1) -> Any:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: Sequence[Any]) -> None:
    data = value.encode("utf-8")
    if len(data) > _SLOT_BYTES:
        raise ValueError("an observation is too long for shared memory: use shared_memory=False")
    framed = len(data).to_bytes(_HEADER_BYTES, "big") + data
    shared_memory[index][: len(framed)] = framed
