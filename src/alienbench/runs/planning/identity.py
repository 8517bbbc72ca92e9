"""Checking that an agent is the one that a run has measured so far, so results are never mixed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from alienbench.agents.agent import AgentSpec
from alienbench.agents.chat.options import ModelOptions
from alienbench.core.errors import InputError
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.manifest import System

_FIRST_RELEASES_CAP = 16_384
# A run's folder, and the systems in it by name.
KnownSystems = tuple[Path, Mapping[str, System]]


def systems_in(*folders: RunFolder | None) -> list[KnownSystems]:
    manifests = ((folder.path, folder.manifest()) for folder in folders if folder)
    return [(path, manifest.systems) for path, manifest in manifests if manifest]


def with_earlier_cap(options: ModelOptions, known_systems: list[KnownSystems]) -> ModelOptions:
    """Return the options with the default cap of 0.1.0, if a run began the model with it."""
    name = options.shown_name
    system = next((systems[name] for _, systems in known_systems if name in systems), None)
    if options.max_tokens or system is None or not system.is_from_first_release:
        return options
    if system.settings.get("max_tokens") != _FIRST_RELEASES_CAP:
        return options
    return replace(options, max_tokens=_FIRST_RELEASES_CAP)


def system_of(spec: AgentSpec, known_systems: list[KnownSystems], same_model: bool) -> System:
    """Return an agent's identity, from the first run that has it. Refuse a changed agent."""
    name, given = spec.name, dict(spec.settings)
    known = [(path, systems[name]) for path, systems in known_systems if name in systems]
    accepted = [given]
    for path, system in known:
        if not any(each in system.accepted for each in accepted):
            # What a run has never recorded is taken on trust, once.
            was = system.accepted[0] if system.accepted else given | system.settings
            _refuse_another(path, name, was, given, same_model)
        accepted = [*system.accepted, *(each for each in accepted if each not in system.accepted)]
    first = known[0][1] if known else System(settings=given, accepted=())
    return first.model_copy(update={"accepted": tuple(accepted)})


def _refuse_another(
    path: Path, name: str, was: Mapping[str, Any], now: Mapping[str, Any], same_model: bool
) -> None:
    if "source" in was and "source" in now and was["source"] != now["source"]:
        raise InputError(
            f"{path} holds the results of {name} as it was before its source changed: "
            "undo the change, or choose another --out"
        )
    refuse_changes(path, {**was, "server": None}, {**now, "server": None})
    if was.get("server") != now.get("server") and not same_model:
        before, after = (each.get("server") or "its provider" for each in (was, now))
        raise InputError(
            f"{path} holds the results of {name} at {before}, and it is now at {after}: "
            "if that is the same model, add --same-model, and otherwise choose another --out"
        )


def refuse_changes(path: Path, was: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    if changes := differences(was, now):
        raise InputError(
            f"{path} was started with other settings ({changes}): "
            "repeat them, or choose another --out"
        )


def differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def shown(value: object) -> str:
        return "not set" if value is None else str(value)

    return "; ".join(
        f"{name} was {shown(was.get(name))}, and is now {shown(now.get(name))}"
        for name in {**was, **now}
        if was.get(name) != now.get(name)
    )
