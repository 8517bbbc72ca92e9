"""One study from its layers: a suite, a file that overrides it, and options that override both."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alienbench.api.options import FOR_ONE_SERVER, ModelSettings, StudyOptions, as_path, checked
from alienbench.api.studies.reading import read_study
from alienbench.core.errors import InputError, unknown
from alienbench.core.terminal import note
from alienbench.core.wording import clipped

_SUITES = Path(__file__).with_name("suites")
_SET_BY_QUICK = ("worlds", "trajectories", "rounds", "probes", "answers", "tasks", "milestones")


def options_from(study: object, out: object = None) -> StudyOptions:
    """Check a study: a mapping of its keys, or its file. `out` overrides the key of that name."""
    if isinstance(study, str | os.PathLike):
        study = {"study": study}
    if not isinstance(study, Mapping):
        raise InputError(
            f"a study is a mapping of run's options, or a file's path, not {type(study).__name__}"
        )
    keys = {key: value for key, value in study.items() if value is not None}
    keys |= {} if out is None else {"out": out}
    if path := checked(keys).study:
        keys = _overridden(read_study(as_path(path)), keys, str(path))
    if (name := checked(keys).suite) is not None:
        keys = _overridden(suite := read_suite(name), keys, f"the suite {name}")
        ours, theirs = checked(keys), checked(suite)
        design = (key for key in StudyOptions.model_fields if key in (*suite, "tasks"))
        if changed := [key for key in design if getattr(ours, key) != getattr(theirs, key)]:
            note(f"with other {', '.join(changed)}, these results are not those of {name}")
    return checked(keys)


def read_suite(name: str) -> dict[str, Any]:
    files = {path.stem: path for path in sorted(_SUITES.glob("*.toml"))}
    if name not in files:
        raise unknown("suite", clipped(name), files)
    return read_study(files[name])


def _overridden(base: Mapping[str, Any], given: Mapping[str, Any], source: str) -> dict[str, Any]:
    if given.get("quick") and not base.get("quick") and base.keys() & _SET_BY_QUICK:
        raise InputError(f"--quick cannot shrink {source}, which has its own design: leave it out")
    kept, options = dict(base), checked(given)
    if options.worlds:
        kept.pop("generators", None)
    if "agent_settings" in base and "agent_settings" in given:
        given = {**given, "agent_settings": checked(base).agent_settings | options.agent_settings}
    if "agents" in base:
        given = {**given, "agents": _agents(checked(base), options)}
    if options.arms == ["autonomous"]:
        kept.pop("control_worlds", None)
    if "models" in base:
        own = checked(base).models
        # A bare name picks the model that the study has under it.
        known = {entry.label or entry.model: entry for entry in own}
        entries = [
            known.get(each.model, each) if each.model_fields_set == {"model"} else each
            for each in (options.models if "models" in given else own)
        ]
        overriding = given.keys() & ModelSettings.model_fields
        for key in overriding.intersection(FOR_ONE_SERVER):
            if len(entries) > 1 and any(getattr(each, key) for each in entries if each in own):
                raise InputError(f"the models of {source} have their own {key}: change it there")
        models = [
            each.model_dump(exclude=overriding if each in own else None, exclude_unset=True)
            for each in entries
        ]
        return kept | dict(given) | {"models": models}
    return kept | dict(given)


def _agents(base: StudyOptions, given: StudyOptions) -> list[dict[str, Any]]:
    """Return the agents of a study, or those that are picked from it, with the overrides."""
    known = {entry.shown_name: entry for entry in base.agents}
    has_models = bool(given.models if "models" in given.model_fields_set else base.models)
    overriding = given.model_fields_set & ({"deadline"} if has_models else {"deadline", "price"})
    agents = []
    for named in given.agents if "agents" in given.model_fields_set else base.agents:
        entry = known.get(named.agent, named) if named.model_fields_set == {"agent"} else named
        keys = entry.model_dump(exclude_unset=True)
        if entry in base.agents:
            keys = {key: value for key, value in keys.items() if key not in overriding}
            if entry.settings:
                keys["settings"] = entry.settings | given.agent_settings
        agents.append(keys)
    return agents
