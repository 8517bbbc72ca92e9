"""A study file's keys, however people spell them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from alienbench.agents.custom.command_line import is_command, with_paths
from alienbench.api.options import AgentEntry, ModelEntry, StudyOptions, Table, checked
from alienbench.core.bounded import read_toml
from alienbench.core.errors import InputError, first_problem
from alienbench.core.wording import clipped
from alienbench.runs.storage.folder import MAX_STUDY_BYTES
from alienbench.worlds.kinds import installed_kinds
from alienbench.worlds.naming import names_a_file

STUDY_VERSION = 1
_PLURALS = {"world": "worlds", "agent": "agents", "model": "models", "arm": "arms"}
_SYNONYMS = _PLURALS | dict.fromkeys(("agent_setting", "settings"), "agent_settings")
_IN_AN_AGENT = dict.fromkeys(("agent_settings", "agent_setting", "setting"), "settings")
_WORDS = ("suite", "arms", "effort", "tools", "replay")  # whose values are all in lower case


def read_study(path: Path) -> dict[str, Any]:
    """Return a file's keys, checked one by one. Its paths are taken to start from its folder."""
    table = read_toml(path, MAX_STUDY_BYTES)
    try:
        keys = _tidied(table, StudyOptions, _SYNONYMS)
        if keys.pop("version", STUDY_VERSION) not in (STUDY_VERSION, str(STUDY_VERSION)):
            raise InputError(f"this alienbench reads version {STUDY_VERSION} of a study")
        if not keys:
            raise InputError("it has no keys")
        if "study" in keys:
            raise InputError("a study file cannot name another")
        if "models" in keys:
            keys["models"] = _entries(keys["models"], "model", ModelEntry, {})
        if "agents" in keys:
            entries = _entries(keys["agents"], "agent", AgentEntry, _IN_AN_AGENT)
            keys["agents"] = [_agent(each, path.parent) for each in entries]
        if "worlds" in keys:
            keys["worlds"] = [_world(each, path.parent) for each in _as_list(keys["worlds"])]
        for key in ("out", "from"):
            if isinstance(keys.get(key), str) and keys[key]:
                keys[key] = _beside(path.parent, keys[key])
        checked(keys)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return keys


def _tidied(
    table: Mapping[str, Any], schema: type[Table], synonyms: Mapping[str, str]
) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    types = schema.key_types()
    for typed, value in table.items():
        key = re.sub("[- ]", "_", typed.strip().lower())
        if (key := synonyms.get(key, key)) in keys:
            raise InputError(f"{clipped(key)} is given twice")
        if key in ("worlds", "agents", "arms") and isinstance(value, str):
            is_one = names_a_file(value) if key == "worlds" else is_command(value.strip())
            value = [value] if is_one else value.split(",")
        items = [_tidied_value(key, item, types.get(key)) for item in _as_list(value)]
        keys[key] = items if isinstance(value, list) else items[0]
    return keys


def _tidied_value(key: str, value: Any, wanted: Any) -> Any:
    """Trim text, and read a number or a truth value that is quoted. Leave the rest to the check."""
    if isinstance(value, str):
        value = value.strip().lower() if key in _WORDS else value.strip()
        value = value.removeprefix("$") if key == "max_cost" else value
    scalar = next((t for t in (bool, int, float) if t in (wanted, *get_args(wanted))), None)
    if scalar is None or isinstance(value, bool):
        return value
    try:
        return TypeAdapter(scalar).validate_python(value)
    except ValidationError:
        return value


def _entries(
    given: object, noun: str, schema: type[Table], synonyms: Mapping[str, str]
) -> list[Any]:
    entries = [_tidied(e, schema, synonyms) if isinstance(e, dict) else e for e in _as_list(given)]
    for number, keys in enumerate(entries, 1):
        if not isinstance(keys, dict):
            continue
        for key in keys.keys() - schema.key_types().keys():
            if noun == "agent" and key in ModelEntry.key_types():
                raise InputError(f"agent {number} has no key {key}: put it in its settings")
            if _SYNONYMS.get(key, key) in StudyOptions.key_types():
                raise InputError(
                    f"{key} is for the whole study: move it above the first [[{noun}s]]"
                )
        try:
            schema.model_validate(keys)
        except ValidationError as error:
            raise InputError(f"{noun} {number}: {first_problem(error)}") from None
    return entries


def _agent(entry: object, folder: Path) -> object:
    if isinstance(entry, dict):
        return entry | {"agent": _agent(entry["agent"], folder)}
    return with_paths(entry, folder) if isinstance(entry, str) and is_command(entry) else entry


def _world(source: object, folder: Path) -> object:
    if not isinstance(source, str):
        return source
    series, colon, _ = source.lower().partition(":")
    if series.partition("-")[0] in installed_kinds() and not names_a_file(source.lower()):
        return source.lower()
    is_path = names_a_file(source) or (source and not colon and os.path.lexists(folder / source))
    return _beside(folder, source) if is_path else source


def _beside(folder: Path, path: str) -> str:
    # Not a `Path`, which drops the ./ that tells a file from a world's name.
    return os.path.join(folder, os.path.expanduser(path))  # noqa: PTH111, PTH118


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
