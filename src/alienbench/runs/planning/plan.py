"""From what the user asked for to a folder with a journal for every trajectory.

All that can be refused is refused before anything is written, and so before any call is paid for.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, TypeVar

from alienbench.agents.agent import AgentSpec
from alienbench.agents.builtin import why_unfit
from alienbench.core.errors import InputError, listed
from alienbench.core.names import WorldName
from alienbench.core.wording import counted
from alienbench.core.world import World
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Reply
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.executors import Executor, Processes
from alienbench.runs.planning.identity import differences, refuse_changes, system_of, systems_in
from alienbench.runs.planning.worlds import with_seeds, worlds_by_trajectory
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import Header, Journal
from alienbench.runs.storage.manifest import FIRST_RELEASE, Manifest, System, TrajectoryKey, new_id
from alienbench.worlds.description import remarks_on
from alienbench.worlds.loading import save_world

_T = TypeVar("_T")


@dataclass(frozen=True)
class Study:
    worlds: Sequence[str]  # names, ranges of seeds, or paths of world files
    specs: Sequence[AgentSpec]
    arms: Sequence[Arm] = (Arm.AUTONOMOUS,)
    trajectories: int = 3
    settings: Settings = field(default_factory=Settings)
    earlier_run: Path | None = None  # where autonomous trajectories are, if not in this run
    replay: Literal["each", "best"] = "each"
    same_model: bool = False  # the user's word that a model at another address is the same
    control_worlds: int | None = None  # how many of each series, from the first, get control arms

    @property
    def earlier_folder(self) -> RunFolder | None:
        return RunFolder(self.earlier_run) if self.earlier_run else None


@dataclass(frozen=True)
class Planned:
    world: World
    spec: AgentSpec
    path: Path
    header: Header
    # The autonomous journals that a control arm draws on. Of several, it takes the best.
    sources: tuple[Path, ...]
    answered: int = 0  # of its questions, by earlier commands

    @property
    def is_complete(self) -> bool:
        return self.answered >= self.header.questions


@dataclass(frozen=True)
class Plan:
    folder: RunFolder
    manifest: Manifest
    trajectories: Sequence[Planned]
    sources: Mapping[str, World]  # each name or path of the study, with its first world
    earlier: Manifest | None  # as the folder had it
    notes: Sequence[str] = ()  # what is reused or left out, and the worlds' remarks

    @cached_property
    def worlds(self) -> Mapping[str, World]:
        return {planned.world.name: planned.world for planned in self.trajectories}

    def is_new(self, agent: str) -> bool:
        return self.earlier is None or agent not in self.earlier.systems

    def write(self) -> None:
        """Write the run's files, in an order that lets it resume wherever it is killed."""
        if not all(planned.is_complete for planned in self.trajectories):
            self.folder.discard_report()
        if not self.folder.has_begun:
            self.folder.save_manifest(self.manifest)
        for world in self.worlds.values():
            if not (path := self.folder.world_path(world.name)).exists():
                save_world(world, path)
        due = (TrajectoryKey.of(planned.header) for planned in self.trajectories)
        self.folder.save_manifest(self.manifest.extended(due))
        for planned in self.trajectories:
            if not planned.path.exists():
                Journal.create(planned.path, planned.header)


def make_plan(study: Study, folder: RunFolder, executor: Executor | None = None) -> Plan:
    """Return the plan of a study. Read the folder, and change nothing in it."""
    stored = folder.manifest()
    manifest = stored or Manifest(id=new_id(), settings=study.settings)
    refuse_changes(folder.path, manifest.settings.model_dump(), study.settings.model_dump())
    if Arm.REPLAY in study.arms:
        was = manifest.replay or study.replay
        refuse_changes(folder.path, {"replay": was}, {"replay": study.replay})
        manifest = manifest.model_copy(update={"replay": study.replay})
    earlier = RunFolder.existing(study.earlier_run).manifest() if study.earlier_run else None
    notes = [spec.remark for spec in study.specs if spec.remark]
    systems = _systems(study, folder, notes)
    manifest = manifest.model_copy(update={"systems": manifest.systems | systems})
    specs = {each.name: replace(each, settings=systems[each.name].settings) for each in study.specs}
    sources, fresh = with_seeds(study.worlds, manifest.fresh_worlds)
    by_source = worlds_by_trajectory(
        sources, study.trajectories, folder, study.earlier_folder, executor or Processes(1)
    )
    wanted = [arm for arm in Arm if arm in study.arms]
    least_arms = 1 if wanted == list(Arm) else len(wanted)  # "all" is all that a world has
    trajectories: list[Planned] = []
    seen: Counter[str] = Counter()
    for worlds in by_source.values():
        notes += [f"{world.kind}: {world.caveat}" for world in worlds if world.caveat]
        notes += [f"{world.name}: {remark}" for world in worlds for remark in remarks_on(world)]
        agents = _allowed([*specs.values()], partial(why_unfit, world=worlds[0]), 1, notes)
        arms = _allowed(wanted, partial(_why_no_arm, world=worlds[0]), least_arms, notes)
        seen[series := WorldName.of(worlds[0].name).series] += 1
        if study.control_worlds and seen[series] > study.control_worlds:
            arms = [arm for arm in arms if arm is Arm.AUTONOMOUS]
        for spec, arm in product(agents, arms):
            if spec.misses_given_probes and arm.is_given_probes:
                notes.append(f"{spec.name} has no method reflect, so it takes no notes in {arm}")
            trajectories += _trajectories(study, folder, worlds, spec, arm, earlier or manifest)
    trajectories = list(_with_stored_answers(trajectories, folder, manifest, notes))
    notes += _reused(trajectories, folder, study.earlier_run)
    manifest = manifest.model_copy(update={"fresh_worlds": fresh})
    firsts = {source: worlds[0] for source, worlds in by_source.items()}
    return Plan(folder, manifest, trajectories, firsts, stored, tuple(dict.fromkeys(notes)))


def _systems(study: Study, folder: RunFolder, notes: list[str]) -> dict[str, System]:
    known_systems = systems_in(folder, study.earlier_folder)
    systems = {}
    for spec in study.specs:
        name = spec.name
        systems[name] = system_of(spec, known_systems, study.same_model)
        unrecorded = sorted(spec.settings.keys() - systems[name].settings.keys())
        if unrecorded and any(
            name in known and not known[name].accepted for _, known in known_systems
        ):
            notes.append(
                f"version {FIRST_RELEASE} did not record the {' or '.join(unrecorded)} of {name}: "
                "the stored results are taken to be this one's"
            )
    return systems


def _with_stored_answers(
    trajectories: Sequence[Planned], folder: RunFolder, manifest: Manifest, notes: list[str]
) -> Iterator[Planned]:
    """Yield the trajectories with their stored answers counted. Refuse a foreign journal."""
    due, lost = set(manifest.due), []
    for planned in trajectories:
        header, path, key = planned.header, planned.path, TrajectoryKey.of(planned.header)
        if not path.exists():
            lost += [path.name] if key in due else []
            yield planned
            continue
        if key not in due or (journal := folder.journal_at(key, manifest)) is None:
            raise InputError(f"{path} is a copy, or a journal of another run: move it away")
        if journal.header.fingerprint != header.fingerprint:
            raise InputError(f"{path} was made in a different world named {header.world}")
        yield replace(planned, answered=sum(isinstance(e, Reply) for e in journal.events()))
    if lost:
        notes.append(f"beginning again, since their journals are missing: {listed(lost)}")


def _reused(
    trajectories: Sequence[Planned], folder: RunFolder, earlier: Path | None
) -> Iterator[str]:
    """Yield a line for each way in which the plan builds on stored results."""
    if stored := sum(planned.answered for planned in trajectories):
        due = sum(planned.header.questions for planned in trajectories)
        yield f"reusing stored results: {folder.path} has {stored:,} of {counted(due, 'answer')}"
    if earlier and any(planned.sources for planned in trajectories):
        yield f"reusing stored results: control arms draw on the trajectories in {earlier}"


def _allowed(
    wanted: Sequence[_T], obstacle: Callable[[_T], str | None], needed: int, notes: list[str]
) -> list[_T]:
    """Return the items without an obstacle. Refuse the run if they are fewer than `needed`."""
    causes = [obstacle(each) for each in wanted]
    allowed = [each for each, cause in zip(wanted, causes, strict=True) if not cause]
    if len(allowed) < needed:
        raise InputError(next(filter(None, causes)))
    notes += [f"left out: {cause}" for cause in causes if cause]
    return allowed


def _why_no_arm(arm: Arm, world: World) -> str | None:
    if arm.is_told_rules and not world.rules:
        return f"the {arm} arm tells the rules, and {world.name} has none to tell"
    if arm is Arm.FIXED and world.fixed_probes(1) is None:
        return f"the {arm} arm needs a fixed sequence of probes, and {world.name} has none"
    return None


def _trajectories(
    study: Study,
    folder: RunFolder,
    worlds: Sequence[World],
    spec: AgentSpec,
    arm: Arm,
    source_manifest: Manifest,
) -> Iterator[Planned]:
    episode = None
    for index, world in enumerate(worlds):
        if episode is None or episode.world is not world:
            episode = Episode(world, study.settings, arm)
        header = Header.of(episode, spec.name, spec.settings, index)
        peers = [peer for peer, other in enumerate(worlds) if other is world]
        sources = _sources(study, folder, source_manifest, header, peers) if arm.uses_source else ()
        yield Planned(world, spec, folder.path_of(TrajectoryKey.of(header)), header, sources)


def _sources(
    study: Study, folder: RunFolder, manifest: Manifest, header: Header, peers: Sequence[int]
) -> tuple[Path, ...]:
    """Return the journals that a control arm draws on. `peers` are the indexes in its world."""
    home = study.earlier_folder or folder
    best = header.arm is Arm.REPLAY and study.replay == "best"
    keys = [
        TrajectoryKey(world=header.world, agent=header.agent, arm=Arm.AUTONOMOUS, index=index)
        for index in (peers if best else [header.index])
    ]
    paths = tuple(map(home.path_of, keys))
    if home == folder and Arm.AUTONOMOUS in study.arms:
        return paths
    for key in keys:
        wanted = f"autonomous trajectory {key.index} of {header.agent} in {header.world}"
        if (source := home.journal_at(key, manifest)) is None:
            if not header.arm.needs_source and not study.earlier_run:
                return ()
            raise InputError(
                f"the {header.arm} arm needs {wanted}, and {home.path} has none: "
                "add --arm autonomous, or name a run that has it with --from"
            )
        if changes := differences(_pairing(source.header), _pairing(header)):
            raise InputError(f"{wanted} in {home.path} does not match this run: {changes}")
        if not source.has_explored():
            raise InputError(f"{wanted} in {home.path} has not finished exploring: resume it first")
    return paths


def _pairing(header: Header) -> dict[str, Any]:
    """Return what two trajectories must share for one to be the control of the other."""
    budget = header.settings.model_dump(include={"rounds", "probes"})
    return {"the world's fingerprint": header.fingerprint} | budget
