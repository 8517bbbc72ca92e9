"""The format name and version with which every stored file opens."""

import json
from dataclasses import dataclass
from typing import Any

from alienbench.core.errors import InputError

Json = dict[str, Any]
_MOST_NESTING = 200


def too_deep(value: object) -> bool:
    """Return whether JSON data nests more deeply than the code that handles it could follow."""
    level = [value]
    for _ in range(_MOST_NESTING):
        held = (each for each in level if isinstance(each, dict | list))
        level = [x for each in held for x in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return False
    return True


@dataclass(frozen=True)
class Format:
    name: str
    version: int

    def stamp(self) -> dict[str, Any]:
        return {"format": f"alienbench-{self.name}", "version": self.version}

    def parse(self, text: str, source: object) -> dict[str, Any]:
        """Return the JSON object in `text`, without its stamp, if this release can read it."""
        return self.parse_with_version(text, source)[0]

    def parse_with_version(self, text: str, source: object) -> tuple[dict[str, Any], int]:
        """Return what `parse` does, and the version that the file states."""
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise self.damaged(source, f"it is not valid JSON ({error})") from None
        if not isinstance(data, dict) or data.pop("format", None) != self.stamp()["format"]:
            raise InputError(f"{source} is not an alienbench {self.name} file")
        version = data.pop("version", None)
        if type(version) is not int or version < 1:
            raise self.damaged(source, "it has no format version")
        if version > self.version:
            raise InputError(
                f"{source} is from a newer version of alienbench ({self.name} format {version}; "
                f"this one reads up to {self.version}): upgrade alienbench"
            )
        return data, version

    def damaged(self, source: object, cause: str) -> InputError:
        return InputError(f"{source} is a damaged {self.name} file: {cause}")
