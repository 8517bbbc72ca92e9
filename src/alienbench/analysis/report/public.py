"""A summary that is safe to publish, from which alone the files of `publish/` are made.

Numbers pass. Text passes only if it is alienbench's own wording, or a name that is made anew
here. So a field that is added to the summary later cannot leak: its text comes out empty.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any
from urllib.parse import urlsplit

from alienbench.analysis.scoring.groups import Group, grouped, one_line
from alienbench.analysis.scoring.marks import STAR, explanation
from alienbench.analysis.scoring.omissions import LEFT_OUT
from alienbench.analysis.scoring.results import Results, Summary
from alienbench.core.discovery import CatalogWorld
from alienbench.core.external import ExternalWorld
from alienbench.core.names import Level, WorldName
from alienbench.protocol.settings import STORED
from alienbench.runs.storage.journal import PROTOCOL_SETTING, STANDARD
from alienbench.worlds.migration import CAVEAT

_OWN_WORDING = {
    *("alienbench", "arm_name", "first_arm", "second_arm", "between", "pairing"),
    *("not_paired_because", "over", "remedies", "beyond"),
}
_LABELS = {"label", "first", "second", "train_label", "test_label"}
_SETTINGS = ("effort", "temperature", "max_tokens", "deadline", "tools", PROTOCOL_SETTING)
_ADDRESS = re.compile(
    r"""[a-z][a-z0-9+]*://[^\s)\]"'>]+|\b[0-9]{1,3}(\.[0-9]{1,3}){3}\b(:[0-9]+)?"""
)
# All of a path but its last part. `lab/model` is a model's name, and `a/b/model` is not.
_FOLDERS = re.compile(
    r"""(?<![^\s:=@(]) (?: (?:~\w*|\.{1,2})? / (?=\S) (?:[^/]+/)* | (?:[\w.-]+/){2,} | arn:[^/]+/ )
    | (?<![^\s:=@(]) (?:[A-Za-z]:|\.{1,2}|\\) \\ (?:[^\\]+\\)*""",
    re.VERBOSE,
)
_LEAST_SECRET_SEED = 6  # characters. A shorter one is in every name by chance, and no secret


@dataclass(frozen=True)
class Public:
    summary: Summary  # with no trajectory, and no task family
    settings: Mapping[str, Mapping[str, Any]]  # by label


def public_part(results: Results) -> Public:
    groups = [entry.group for entry in results.entries]
    labels, kinds = _labels(groups), _kinds(groups)
    fingerprints = dict.fromkeys(world for group in groups for world in group.worlds)
    names = dict.fromkeys(_LABELS, labels) | {
        "kind": kinds,
        "kinds": kinds,
        # A fingerprint would confirm a guess at a seed.
        "fingerprints": {world: str(place) for place, world in enumerate(fingerprints)},
        "protocol": {group.key.protocol: str(_plain(group.key.protocol)) for group in groups},
    }
    data = results.summary.model_copy(update={"trajectories": (), "warnings": ()}).model_dump()
    for group in data["groups"]:
        group["families"] = {}
    summary = Summary.model_validate(_filtered(data, "", names), context=STORED)
    warnings = tuple(dict.fromkeys(_warnings(summary, groups, kinds)))
    settings = {labels[group.label]: _settings(group) for group in groups}
    return Public(summary.model_copy(update={"warnings": warnings}), settings)


def _filtered(value: Any, field: str, names: Mapping[str, Mapping[str, str]]) -> Any:
    if isinstance(value, dict):
        return {key: _filtered(each, key, names) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_filtered(each, field, names) for each in value]
    if not isinstance(value, str) or isinstance(value, Enum) or field in _OWN_WORDING:
        return value
    return names.get(field, {}).get(value, "")


def _kinds(groups: Sequence[Group]) -> dict[str, str]:
    """Return a name without a seed for each kind, and for the series that the kinds make up."""
    names: dict[str, str] = {}
    series: dict[str, str] = {}
    for group in groups:
        world = group.members[0].trajectory.world
        name = WorldName.of(world.name)
        label = name.label if isinstance(world, ExternalWorld) else None
        plain = replace(name, kind=world.kind, seed=None, label=label)
        named = not name.is_numbered and isinstance(world, CatalogWorld)
        generator = f" [generator={world.generator}]"
        edition = generator if group.key.kind.endswith(generator) else ""
        names[group.key.kind] = one_line(f"{plain}{' (one named world)' * named}{edition}")
        # A gap names its series without the split, and a horizon without the level.
        for wider in (replace(plain, split=None), replace(plain, level=Level.FULL)):
            series |= {text: text for text in (wider.series, wider.series + generator)}
    return series | _numbered(names)


def _labels(groups: Sequence[Group]) -> dict[str, str]:
    """Return each label again, from the agent's name and the public settings that differ."""
    secrets = set()
    for member in (member for group in groups for member in group.members):
        seed = WorldName.of(member.row.world).seed or ""
        secrets |= {seed} if len(seed) >= _LEAST_SECRET_SEED and not seed.isalpha() else set()
        server = urlsplit(str(member.row.agent_settings.get("server") or ""))
        secrets |= {each for each in (server.netloc, server.hostname or "") if {*each} & {*".:"}}
    protocols = [group.key.settings.model_dump() for group in groups]
    labels = {}
    for agent, namesakes in grouped(groups, lambda group: group.members[0].row.agent).items():
        name = _FOLDERS.sub(
            "", _ADDRESS.sub("(withheld)", agent.removeprefix("file://").rstrip("/"))
        )
        for secret in sorted(secrets, key=len, reverse=True):
            name = name.replace(secret, "(withheld)")
        settings = [_settings(group) | {"server": None} for group in namesakes]
        for group, own in zip(namesakes, settings, strict=True):
            marks = _apart(own, [*settings, own | {PROTOCOL_SETTING: None}])
            marks += _apart(group.key.settings.model_dump(), protocols)
            shown = name or "(withheld)"
            labels[group.label] = one_line(f"{shown} [{', '.join(marks)}]" if marks else shown)
    return _numbered(labels)


def _apart(own: Mapping[str, Any], everyone: Sequence[Mapping[str, Any]]) -> list[str]:
    differing = (name for name in own if any(other.get(name) != own[name] for other in everyone))
    return [f"{name}={own[name]}" for name in differing if own[name] is not None]


def _numbered(names: Mapping[str, str]) -> dict[str, str]:
    """Return the same mapping, with a number on public names that would stand for two things."""
    return {
        private: public if len(alike) == 1 else f"{public} (no. {place})"
        for public, alike in grouped(names, names.__getitem__).items()
        for place, private in enumerate(alike, 1)
    }


def _settings(group: Group) -> dict[str, Any]:
    given = group.members[0].row.agent_settings
    public = {name: _plain(given[name]) for name in _SETTINGS if name in given}
    return public | ({"server": "withheld"} if given.get("server") else {})


def _plain(value: object) -> object:
    """Return a setting's value if it is a number or one short word."""
    is_word = isinstance(value, str) and re.fullmatch("[a-z0-9-]{1,12}", value)
    return value if is_word or isinstance(value, int | float | None) else "withheld"


def _warnings(summary: Summary, groups: Sequence[Group], kinds: Mapping[str, str]) -> Iterator[str]:
    for group in groups:
        for world in (members[0].trajectory.world for members in group.worlds.values()):
            if world.caveat:
                theirs = "A world has a caveat, which only the full report quotes."
                yield f"{kinds[group.key.kind]}: {CAVEAT if world.caveat == CAVEAT else theirs}"
    if not summary.complete:
        scored = sum(group.scored for group in summary.groups)
        planned = sum(group.planned for group in summary.groups)
        yield (
            f"Incomplete: {scored:,} of {planned:,} trajectories are scored. One that lacks an "
            "answer is left out of every statistic, which may bias them."
        )
    if any(group.protocol != STANDARD for group in summary.groups):
        yield (
            "Not the standard protocol, where a name says so: there is one exam, with all tasks in "
            "one context, and other tools are not recorded. Protocols are never paired."
        )
    if len({group.settings for group in summary.groups}) > 1:
        yield "The runs differ in the protocol's settings, and a difference includes their effect."
    for omission in groups[0].members[0].trajectory.omissions:
        yield LEFT_OUT if omission == LEFT_OUT else "Some journals are missing, or do not count."
    for marked in (group for group in summary.groups if group.marks):
        place = f"{marked.label} in {marked.kind}, {marked.arm_name}"
        yield f"{STAR} {place}: {explanation(marked.marks)}"
