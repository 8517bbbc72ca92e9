"""Recipes: the small TOML files in which people describe a world."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError

from alienbench.core.errors import InputError, first_problem, unknown
from alienbench.core.files import read_text

RECIPE_VERSION = 1
_Schema = TypeVar("_Schema", bound=BaseModel)


class Picks(BaseModel):
    """A hand-picked world: these rules of the catalog, and others drawn by the seed."""

    rules: list[str] = Field(min_length=1)
    seed: int = Field(default=0, ge=0)

    @property
    def full_seed(self) -> str:
        """What stands for the seed in the world's name. Other picks give another name."""
        digest = hashlib.sha256(ascii(sorted(self.rules)).encode("utf-8")).hexdigest()
        return f"{self.seed}+{digest[:8]}"


@dataclass(frozen=True)
class Recipe:
    path: Path
    kind: str
    keys: Mapping[str, Any]  # all but `kind` and `version`

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            keys = tomllib.loads(read_text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not valid TOML: {error}") from None
        if (version := keys.pop("version", RECIPE_VERSION)) != RECIPE_VERSION:
            raise InputError(
                f"{path} has version {version!r}, and this alienbench reads version "
                f"{RECIPE_VERSION}: it may be from a newer version"
            )
        if "kind" not in keys and "rules" in keys:
            raise InputError(f'{path} picks rules, so it needs a line such as kind = "aliencode"')
        return cls(path, str(keys.pop("kind", "blackbox")).lower(), keys)

    def checked(self, schema: type[_Schema]) -> _Schema:
        """The keys as `schema`. A misspelt one is told the nearest right one."""
        for key in self.keys:
            if key not in schema.model_fields:
                raise self.error(unknown("key", key, [*schema.model_fields, "kind", "version"]))
        try:
            return schema.model_validate(self.keys)
        except ValidationError as error:
            raise self.error(first_problem(error)) from None

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.path}: {cause}")
