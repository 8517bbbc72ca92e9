"""Recipes: the small TOML files in which people describe a world."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from alienbench.core.bounded import read_toml
from alienbench.core.errors import InputError, first_problem, unknown
from alienbench.core.names import MAX_SEED_DIGITS
from alienbench.core.wording import clipped

RECIPE_VERSION = 1
MAX_BYTES = 64_000
_Schema = TypeVar("_Schema", bound=BaseModel)


def _short(seed: int) -> int:
    if seed >= 10**MAX_SEED_DIGITS:
        raise ValueError(f"a seed has at most {MAX_SEED_DIGITS} digits")
    return seed


Seed = Annotated[int, Field(ge=0), AfterValidator(_short)]


class Picks(BaseModel):
    """A hand-picked world: these rules of the catalog, and others drawn by the seed."""

    rules: list[str] = Field(min_length=1)
    seed: Seed = 0

    @property
    def full_seed(self) -> str:
        """The seed in the world's name. It includes a hash of the picked rules."""
        digest = hashlib.sha256(ascii(sorted(self.rules)).encode("utf-8")).hexdigest()
        return f"{self.seed}+{digest[:8]}"


@dataclass(frozen=True)
class Recipe:
    path: Path
    kind: str
    keys: Mapping[str, Any]  # all but `kind` and `version`

    @classmethod
    def read(cls, path: Path) -> Self:
        keys = read_toml(path, MAX_BYTES)
        if keys.pop("version", RECIPE_VERSION) != RECIPE_VERSION:
            raise InputError(
                f"{path} does not have version {RECIPE_VERSION}, which this alienbench reads: "
                "it may be from a newer version"
            )
        if "kind" not in keys and "rules" in keys:
            raise InputError(f'{path} picks rules, so it needs a line such as kind = "aliencode"')
        if not isinstance(kind := keys.pop("kind", "blackbox"), str):
            raise InputError(f'{path}: kind: write a quoted word, such as "aliencode"')
        return cls(path, clipped(kind.lower()), keys)

    def checked(self, schema: type[_Schema]) -> _Schema:
        """Return the keys as a `schema`. The error for a misspelt key suggests the nearest."""
        for key in self.keys:
            if key not in schema.model_fields:
                known = [*schema.model_fields, "kind", "version"]
                raise self.error(unknown("key", clipped(key), known))
        try:
            return schema.model_validate(self.keys)
        except ValidationError as error:
            raise self.error(first_problem(error)) from None

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.path}: {cause}")
