"""Auditing a run's folder. Nothing in it is changed, and no command that it names is run."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from alienbench.analysis.audit.findings import Audit
from alienbench.analysis.audit.replay import Replay
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.results import SUMMARY, analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.bounded import read_toml
from alienbench.core.errors import InputError, listed
from alienbench.core.external import ExternalWorld
from alienbench.core.files import read_text
from alienbench.core.formats import Json
from alienbench.core.names import WorldName
from alienbench.core.release import VERSION
from alienbench.core.world import World
from alienbench.protocol.settings import Arm
from alienbench.runs.executors import Executor, in_order
from alienbench.runs.storage.folder import MAX_STUDY_BYTES, STUDY_FILE, SUMMARY_FILE, RunFolder
from alienbench.runs.storage.journal import PROTOCOL_SETTING, Journal
from alienbench.runs.storage.manifest import Manifest, TrajectoryKey
from alienbench.worlds.kinds import build_world
from alienbench.worlds.loading import read_world
from alienbench.worlds.naming import parse_name
from alienbench.worlds.series import is_current

# What a reader would quote from `summary.json`.
_QUOTED = {
    "trajectories": ("world", "agent", "arm", "index", "complete", "milestones"),
    "groups": ("agent", "arm", "scored", "mean", "curve"),
    "comparisons": ("difference",),
}


def audit_run(folder: RunFolder, executor: Executor) -> Audit:
    audit = Audit()
    if not folder.has_begun:
        raise InputError(f"{folder.path} is not the folder of a run: it has no run.json")
    try:
        manifest = folder.manifest()
    except InputError as error:
        return Audit(faults=[str(error)])
    if manifest is None or not manifest.due:
        raise InputError(f"{folder.path} has no journals")
    by_world = grouped(manifest.due, lambda key: key.world).values()
    study = _study_in(folder)
    check = partial(_audit_world, folder, manifest, "from" in study)
    for part in in_order(executor, check, by_world):
        audit.add(part)
    audit.faults += _dropped(folder, manifest)
    _check_study(manifest, study, audit)
    if not audit.faults:  # any fault would show in the totals again
        _check_totals(folder, audit)
    if audit.faults and (others := [each for each in manifest.alienbench if each != VERSION]):
        audit.remarks.append(
            f"version {listed(others)} worked on this run, and may have read a reply differently: "
            "`alienbench regrade` makes a copy with this version's verdicts"
        )
    return audit


def _study_in(folder: RunFolder) -> Json:
    """Return the keys of `study.toml`. Older runs and sessions have none."""
    try:
        return read_toml(folder.path / STUDY_FILE, MAX_STUDY_BYTES)
    except InputError:
        return {}


def _dropped(folder: RunFolder, manifest: Manifest) -> Iterator[str]:
    """Yield the traces of results that were taken out of the run, and out of `run.json` too."""
    used = {folder.world_path(key.world) for key in manifest.due}
    for path in sorted(set(folder.path.glob("worlds/[!.]*.json")) - used):
        yield f"worlds/{path.name}: run.json has no trajectory in it"
    # A session may have any index, and a program's trajectories may each have their own world.
    standard = (
        k for k in manifest.due if PROTOCOL_SETTING not in manifest.systems[k.agent].settings
    )
    for (series, agent, arm), keys in grouped(standard, _series_of).items():
        indexes = {key.index for key in keys}
        if indexes != set(range(len(indexes))):
            yield f"run.json: it skips a trajectory of {agent}, {arm}, in {series}"


def _series_of(key: TrajectoryKey) -> tuple[str, str, Arm]:
    name = WorldName.of(key.world)
    return name.series if name.label else key.world, key.agent, key.arm


def _check_study(manifest: Manifest, study: Json, audit: Audit) -> None:
    if not study:
        audit.remarks.append(f"there is no readable {STUDY_FILE} to repeat the run with")
        return
    settings = manifest.settings.model_dump(mode="json")
    for name, value in settings.items():
        if study.get(name) != value:
            audit.faults.append(f"{STUDY_FILE}: its {name} is not that of run.json")


def _audit_world(
    folder: RunFolder, manifest: Manifest, draws_on_another: bool, keys: Sequence[TrajectoryKey]
) -> Audit:
    audit, name = Audit(), keys[0].world
    try:
        world = read_world(folder.world_path(name))
        if cause := _why_not_as_built(world, name, audit):
            audit.faults.append(f"worlds/{folder.world_path(name).name}: changed world: {cause}")
    except InputError as error:
        return Audit(faults=[f"{error}. The journals of {name} were not checked"])
    for key in keys:
        try:
            own = (each for each in keys if each.agent == key.agent and each.arm is Arm.AUTONOMOUS)
            sources = [] if draws_on_another else [*filter(Path.exists, map(folder.path_of, own))]
            Replay(_journal(folder, manifest, key, world), world, sources, audit).run()
        except InputError as error:
            audit.faults.append(str(error))
    return audit


def _why_not_as_built(world: World, name: str, audit: Audit) -> str | None:
    if world.name != name:
        return f"it is {world.name}, and not {name}"
    if isinstance(world, ExternalWorld):
        audit.leave_out("the answer key and the probes' results, which need a command", name)
        return None
    if not is_current(world):
        audit.leave_out(f"building the worlds of generator {world.generator} again", name)
        return None
    if "+" in name.partition(":")[2]:
        audit.leave_out("building hand-picked worlds again, which needs their recipes", name)
        return None
    try:
        parsed = parse_name(name)
    except InputError as error:
        return f"no world has this name ({error})"
    built = build_world(str(parsed), parsed.kind)
    audit.checked["world", "built again"] += 1
    is_same = built.fingerprint == world.fingerprint and built.content() == world.content()
    return None if is_same else f"{name} builds another"


def _journal(folder: RunFolder, manifest: Manifest, key: TrajectoryKey, world: World) -> Journal:
    place = f"journals/{folder.path_of(key).name}"
    if not folder.path_of(key).exists():
        raise InputError(f"{place}: it is due, and missing")
    if (journal := folder.journal_at(key, manifest)) is None:
        raise InputError(f"{place}, line 1: its agent, budget or exams are not those of run.json")
    if journal.header.fingerprint != world.fingerprint:
        raise InputError(f"{place}, line 1: changed world: it was not made in the stored one")
    return journal


def _check_totals(folder: RunFolder, audit: Audit) -> None:
    """Note what is unfinished or not counted, and hold `summary.json` to the journals."""
    summary = analyse(read_runs([folder]), scores_only=True).summary
    if unfinished := sum(not row.complete for row in summary.trajectories):
        audit.remarks.append(
            f"{unfinished:,} of {len(summary.trajectories):,} trajectories are unfinished"
        )
    if strays := folder.strays(folder.journals()):
        audit.leave_out("journals that run.json does not count", *strays)
    if not (path := folder.path / SUMMARY_FILE).exists():
        return
    try:
        stored, derived = SUMMARY.parse(read_text(path), path), summary.as_dict()
    except InputError as error:
        audit.faults.append(str(error))
        return
    audit.checked["summary", "held to the journals"] += 1
    for table, fields in _QUOTED.items():
        if place := _first_difference(stored.get(table), derived[table], fields):
            audit.faults.append(f"{SUMMARY_FILE}, {table}{place}: the journals give another value")


def _first_difference(stored: object, derived: list[Json], fields: Sequence[str]) -> str | None:
    if not isinstance(stored, list) or len(stored) != len(derived):
        return " (their number)"
    for index, (theirs, ours) in enumerate(zip(stored, derived, strict=True)):
        for name in fields:
            if not isinstance(theirs, dict) or not _is_close(theirs.get(name), ours[name]):
                return f"[{index}].{name}"
    return None


def _is_close(stored: object, derived: object) -> bool:
    """Compare JSON values. Another machine's last digits may differ."""
    if isinstance(derived, dict) and isinstance(stored, dict):
        return all(_is_close(stored.get(key), value) for key, value in derived.items())
    if isinstance(derived, list) and isinstance(stored, list):
        return len(stored) == len(derived) and all(map(_is_close, stored, derived))
    if isinstance(derived, float) and isinstance(stored, int | float):
        return abs(stored - derived) < 1e-6
    return stored == derived
