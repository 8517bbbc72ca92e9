"""The keys of a blackbox's TOML file."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from alienbench.core.bounded import MB
from alienbench.core.recipes import Seed
from alienbench.core.world import MAX_FILE_VALUES, Frozen
from alienbench.worlds.blackbox.delivery import check_placeholders

MOST_TASKS = MAX_FILE_VALUES // 15  # each takes fewer values than that in a world file


def _as_words(value: object) -> object:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) for w in value):
        raise ValueError('write a list of quoted words, such as ["python", "tool.py"]')
    return value


def _as_file_name(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError("write the name of a file, in quotes")
    return value


def _as_paths(value: object) -> object:
    paths = [value] if isinstance(value, str) else value
    if not isinstance(paths, list) or not all(isinstance(p, str) and "\0" not in p for p in paths):
        raise ValueError('write a list of quoted names, such as ["lib", "*.csv"]')
    return paths


def _taking_data(words: tuple[str, ...]) -> tuple[str, ...]:
    check_placeholders(words)
    return words


Words = Annotated[tuple[str, ...], BeforeValidator(_as_words), AfterValidator(_taking_data)]
FileName = Annotated[str, BeforeValidator(_as_file_name)]
Paths = Annotated[tuple[str, ...], BeforeValidator(_as_paths)]


class BlackboxRecipe(Frozen):
    manual: FileName
    command: Words
    inputs: FileName
    documented: Words | None = None
    reveal: Words | None = None
    files: Paths = ()
    shared: Paths = ()
    stderr: StrictBool | None = None
    seed: Seed = 0
    timeout: float = Field(default=10.0, gt=0, le=86_400)
    max_output: int = Field(default=16_000, gt=0, le=100 * MB)
    reserve: int = Field(default=120, gt=0, le=MOST_TASKS)
