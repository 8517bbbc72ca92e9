"""The keys of a study, checked one by one. They are the options of `alienbench run`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from alienbench.agents.chat.options import ToolMode
from alienbench.agents.custom.options import AgentOptions, recordable, settings_from
from alienbench.core.errors import InputError, first_problem, unknown
from alienbench.core.names import MAX_NAME_LENGTH
from alienbench.core.wording import clipped
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.planning import limits

_LONGEST_RANGE = 1_000  # longer than any that is valid, and short enough to refuse at once


def as_path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"a path is needed, not {type(value).__name__}")
    if not (text := os.fsdecode(value)) or "\0" in text:
        raise InputError("a path cannot be empty, or hold a NUL")
    return Path(text)


def _plain(value: Any) -> object:
    """Return a range, or a number or an array of NumPy's, in Python's usual types."""
    if isinstance(value, range):
        return list(value[:_LONGEST_RANGE])
    return value.tolist() if hasattr(value, "tolist") else value


def _as_name(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError(f"give a name, as on the command line, not {type(value).__name__}")
    return value


def _listed(value: object) -> object:
    """Let one item stand for a list of it. A path object is never taken for a world's name."""
    items = value if isinstance(value, list | tuple) else [value]
    return [str(as_path(x).absolute()) if isinstance(x, os.PathLike) else x for x in items]


def _as_typed(value: object) -> object:
    """Write a number, or a list of numbers, as on the command line."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if type(value) is int else value


def _as_settings(value: object) -> dict[str, Any]:
    """Read a table of settings, or NAME=VALUE as on the command line."""
    if not isinstance(value, Mapping):
        value = settings_from(value if isinstance(value, list | tuple) else [value])
    return recordable({name: _plain(each) for name, each in value.items()})


def _not_blank(label: str) -> str:
    if not label.strip():
        raise ValueError("it is empty: give a name, or leave the key out")
    return label


_Settings = Annotated[dict[str, Any], BeforeValidator(_as_settings)]
_Label = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_not_blank)]
_Names = Annotated[list[Annotated[str, BeforeValidator(_as_name)]], BeforeValidator(_listed)]
_Text = Annotated[str, BeforeValidator(_as_typed)]
_Path = Annotated[Path, BeforeValidator(as_path)]


FOR_ONE_SERVER = ("base_url", "api_key_env", "price")


class Table(BaseModel):
    """A study, or one of its entries."""

    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)

    @classmethod
    def key_types(cls) -> dict[str, Any]:
        return {field.alias or name: field.annotation for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, given: object) -> object:
        """Refuse a misspelt key, with the nearest right one. A value of None is not given."""
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key not in cls.key_types():
                raise unknown("key", clipped(str(key)), cls.key_types())
        return {key: _plain(value) for key, value in given.items() if value is not None}


class ModelSettings(Table):
    """What a study sets for all of its models, or an entry of `models` for one."""

    base_url: str | None = Field(None, repr=False)  # it may hold a password
    api_key_env: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    effort: _Text | None = None
    deadline: float | None = None
    tools: ToolMode = Field(ToolMode.NATIVE, strict=False)
    price: _Text | None = None

    def given_settings(self) -> dict[str, Any]:
        return self.model_dump(include=set(ModelSettings.model_fields), exclude_unset=True)


class ModelEntry(ModelSettings):
    model: str
    label: _Label | None = None


class AgentEntry(Table):
    agent: str
    label: _Label | None = None
    settings: _Settings = {}
    deadline: float | None = None
    price: _Text | None = None

    @property
    def shown_name(self) -> str:
        return AgentOptions(self.agent, self.label).shown_name


def _as_model(value: object) -> object:
    return {"model": value} if isinstance(value, str) else value


def _as_agent(value: object) -> object:
    return value if isinstance(value, Mapping) else {"agent": _as_name(value)}


_Models = Annotated[
    list[Annotated[ModelEntry, BeforeValidator(_as_model)]], BeforeValidator(_listed)
]
_Agents = Annotated[
    list[Annotated[AgentEntry, BeforeValidator(_as_agent)]], BeforeValidator(_listed)
]


class StudyOptions(ModelSettings):
    """None is the default, which may depend on `quick`."""

    study: _Path | None = None  # the file that the other keys came from, or override
    suite: str | None = None
    worlds: _Names | None = Field(None, min_length=1)
    fresh: bool = False
    generators: dict[str, int] = {}  # by kind: the one that the worlds' names were meant for
    agents: _Agents = []
    agent_settings: _Settings = {}
    models: _Models = []
    arms: _Names | None = Field(None, min_length=1)
    control_worlds: int | None = Field(None, ge=1)
    out: _Path | None = None
    same_model: bool = False
    trajectories: int | None = Field(None, ge=1, le=limits.MOST_TRAJECTORIES)
    rounds: int | None = None
    probes: int | None = None
    answers: int | None = None
    tasks: int | None = None
    milestones: _Text | None = None
    rule_reports: bool = True
    quick: bool = False
    earlier_run: _Path | None = Field(None, alias="from")
    replay: Literal["each", "best"] = "each"
    max_cost: float | None = Field(None, ge=0)
    concurrency: int = Field(CallLimits.concurrency, ge=1, le=limits.MOST_CONCURRENCY)
    retries: int = Field(CallLimits.retries, ge=0, le=limits.MOST_RETRIES)
    jobs: int | None = Field(None, ge=1, le=limits.MOST_JOBS)
    scheduler: str | None = None


def checked(keys: Mapping[str, Any]) -> StudyOptions:
    if "dry_run" in keys:
        raise InputError("dry_run is no part of a study: use alienbench run --dry-run")
    try:
        return StudyOptions.model_validate(keys)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
