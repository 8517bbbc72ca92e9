"""The `study.toml` in a run's folder, which repeats the run and holds no credential."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.custom.command_line import is_command, with_paths
from alienbench.agents.custom.options import AgentOptions
from alienbench.agents.model.endpoint import without_credentials
from alienbench.api.agents import agents_of
from alienbench.api.options import StudyOptions
from alienbench.api.studies.reading import STUDY_VERSION
from alienbench.api.study import models_of
from alienbench.core.bounded import read_toml
from alienbench.core.errors import InputError, listed
from alienbench.core.files import write_text
from alienbench.core.release import VERSION
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.plan import Plan, Study
from alienbench.runs.storage.folder import MAX_STUDY_BYTES, STUDY_FILE
from alienbench.worlds.loading import is_world_file, name_to_build
from alienbench.worlds.naming import names_a_file

_Keys = dict[str, Any]
_AS_GIVEN = {"control_worlds", "replay", "max_cost", "concurrency", "retries"}


def write_study(options: StudyOptions, study: Study, plan: Plan) -> None:
    """Write the file. If the run is being extended, keep what its earlier commands measured."""
    path = plan.folder.path / STUDY_FILE
    names = {spec.name for spec in study.specs}
    models = [each for name, each in models_of(options).items() if name in names]
    agents = [each for name, each in agents_of(options).items() if name in names]
    keys = _keys(options, study, plan)
    keys |= {"agents": [_agent(each, plan.folder.path) for each in agents]} if agents else {}
    keys |= {"models": [*map(_entry, models)]} if models else {}
    remarks = [f"Written by alienbench {VERSION}. To repeat the run: alienbench run --study FILE"]
    if (merged := _merged(path, keys)) != keys:
        remarks.append("The run was extended. This has every combination of its commands' parts.")
    named = set(map(_label, [*merged.get("agents", ()), *merged.get("models", ())]))
    if unknown := sorted((plan.folder.manifest() or plan.manifest).systems.keys() - named):
        remarks.append(f"The run also has {listed([*map(ascii, unknown)])}, which this lacks.")
    if any(each.base_url != _entry(each).get("base_url") for each in models):
        remarks.append("A base_url is shown without its credentials.")
    lists = {key: merged.pop(key) for key in ("agents", "models") if key in merged}
    if all(isinstance(each, str) for each in lists.get("agents", [None])):
        merged["agents"] = lists.pop("agents")
    entries = (_as_table(key, each) for key, own in lists.items() for each in own)
    comment = "".join(f"# {remark}\n" for remark in remarks)
    write_text(path, comment + tomli_w.dumps(merged) + "".join(entries))


def _keys(options: StudyOptions, study: Study, plan: Plan) -> _Keys:
    settings, home = study.settings, plan.folder.path
    named = (world for source, world in plan.sources.items() if not names_a_file(source))
    keys = {
        "version": STUDY_VERSION,
        "worlds": [_source(source, world.name, plan) for source, world in plan.sources.items()],
        "arms": ["all"] if {*study.arms} == {*Arm} else [*dict.fromkeys(map(str, study.arms))],
        "trajectories": study.trajectories,
        **settings.model_dump(mode="json"),
        **options.model_dump(include=_AS_GIVEN, exclude_unset=True),
        "from": study.earlier_run and _relative(study.earlier_run, home),
        "generators": {world.kind: world.generator for world in named} or None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _source(source: str, name: str, plan: Plan) -> str:
    """Return a world's name, the run's copy of its file, or else its program's TOML file."""
    if not names_a_file(source):
        return source
    has_a_copy = is_world_file(source) or name_to_build(source) is not None
    return _relative(plan.folder.world_path(name) if has_a_copy else Path(source), plan.folder.path)


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()


def _entry(model: ModelOptions) -> _Keys:
    keys = {"model": model.name} | asdict(model) | {"name": None, "tools": model.tools.value}
    keys["base_url"] = model.base_url and without_credentials(model.base_url)
    return {key: value for key, value in keys.items() if value is not None}


def _agent(agent: AgentOptions, folder: Path) -> str | _Keys:
    """Return an agent's entry, or its name where that says all."""
    keys = {"agent": agent.name} | asdict(agent) | {"name": None}
    if is_command(agent.name):
        keys["agent"] = with_paths(agent.name, Path.cwd(), lambda path: _as_word(path, folder))
        keys["label"] = agent.shown_name
    keys = {key: value for key, value in keys.items() if value not in (None, {})}
    return keys if len(keys) > 1 else agent.name


def _as_word(path: Path, folder: Path) -> str:
    """Return a relative path with a slash, without which it would be looked for on the PATH."""
    relative = _relative(path, folder)
    return relative if "/" in relative else f"./{relative}"


def _as_table(key: str, entry: str | _Keys) -> str:
    keys: _Keys = {"agent": entry} if isinstance(entry, str) else dict(entry)
    settings = keys.pop("settings", {})
    # A long prompt on one line could pass the limit on dots. Several lines would lose a \r.
    in_lines = "\\r" not in repr(settings)
    nested = tomli_w.dumps({key: {"settings": settings}}, multiline_strings=in_lines)
    return f"\n[[{key}]]\n{tomli_w.dumps(keys)}{nested if settings else ''}"


def _label(entry: str | Mapping[str, Any]) -> str:
    if isinstance(entry, str):
        return entry
    return str(entry.get("label") or entry.get("model") or entry["agent"])


def _merged(path: Path, keys: _Keys) -> _Keys:
    """Return the keys with those of the file that is there. A damaged one counts as absent."""
    try:
        earlier = read_toml(path, MAX_STUDY_BYTES)
        merged = earlier | keys
        for key in merged.keys() & {"worlds", "arms"}:
            merged[key] = list(dict.fromkeys([*earlier.get(key, ()), *keys.get(key, ())]))
        for key in merged.keys() & {"generators"}:
            merged[key] = earlier.get(key, {}) | keys.get(key, {})
        for key in merged.keys() & {"agents", "models"}:
            entries = [*earlier.get(key, ()), *keys.get(key, ())]
            merged[key] = list({_label(entry): entry for entry in entries}.values())
        merged["trajectories"] = max(earlier["trajectories"], keys["trajectories"])
        controlled = (each for each in (earlier, keys) if each["arms"] != ["autonomous"])
        if limits := [each.get("control_worlds") for each in controlled]:
            merged["control_worlds"] = None if None in limits else max(filter(None, limits))
    except (InputError, LookupError, TypeError, AttributeError):
        return dict(keys)
    # A cap or a concurrency that this command left out no longer holds.
    lapsed = {"max_cost", "concurrency", "retries"} - keys.keys()
    return {key: value for key, value in merged.items() if value is not None and key not in lapsed}
