"""From what the user asked for to a folder with a journal for every trajectory.

All that can be refused is refused before anything is written, and so before any call is paid for.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, TypeVar

from alienbench.agents.agent import Contestant
from alienbench.agents.builtin import why_unfit
from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.protocol.episode import Episode
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.executors import Executor, Processes
from alienbench.runs.folder import Manifest, RunFolder
from alienbench.runs.journal import Header, Journal
from alienbench.runs.plan_worlds import Lineup, lineups_of, with_seeds
from alienbench.worlds.loading import save_world

_T = TypeVar("_T")


@dataclass(frozen=True)
class Study:
    worlds: Sequence[str]  # names, ranges of seeds, or paths of world files
    contestants: Sequence[Contestant]
    arms: Sequence[Arm] = (Arm.AUTONOMOUS,)
    trajectories: int = 3
    settings: Settings = field(default_factory=Settings)
    earlier_run: Path | None = None  # where autonomous trajectories are, if not in this run
    replay: Literal["each", "best"] = "each"

    @property
    def earlier_folder(self) -> RunFolder | None:
        return RunFolder(self.earlier_run) if self.earlier_run else None


@dataclass(frozen=True)
class Planned:
    world: World
    contestant: Contestant
    path: Path
    header: Header
    # The autonomous journals that a control arm draws on. Of several, it takes the best.
    sources: tuple[Path, ...]


@dataclass(frozen=True)
class Plan:
    folder: RunFolder
    manifest: Manifest
    trajectories: Sequence[Planned]
    notes: Sequence[str] = ()  # what was left out, and the worlds' remarks

    @cached_property
    def worlds(self) -> Mapping[str, World]:
        return {planned.world.name: planned.world for planned in self.trajectories}

    @property
    def stages(self) -> Sequence[Sequence[Planned]]:
        """Control arms come after the trajectories that they draw on."""
        first = [planned for planned in self.trajectories if not planned.sources]
        return first, [planned for planned in self.trajectories if planned.sources]

    def write(self) -> None:
        for world in self.worlds.values():
            if not (path := self.folder.world_path(world.name)).exists():
                save_world(world, path)
        self.folder.save_manifest(self.manifest)
        for planned in self.trajectories:
            if not planned.path.exists():
                Journal.create(planned.path, planned.header)


def make_plan(study: Study, folder: RunFolder, executor: Executor | None = None) -> Plan:
    """Reads the folder, and changes nothing."""
    manifest = folder.manifest() or Manifest(settings=study.settings)
    _refuse_changes(folder, manifest.settings.model_dump(), study.settings.model_dump())
    if Arm.REPLAY in study.arms:
        _refuse_changes(
            folder, {"replay": manifest.replay or study.replay}, {"replay": study.replay}
        )
        manifest = manifest.model_copy(update={"replay": study.replay})
    contestants = {contestant.name: contestant for contestant in study.contestants}
    for header in (journal.header for journal in folder.journals()):
        if header.agent in contestants:
            _refuse_changes(folder, header.agent_settings, contestants[header.agent].settings)
    sources, fresh = with_seeds(study.worlds, manifest.fresh_worlds)
    lineups = lineups_of(
        sources, study.trajectories, folder, study.earlier_folder, executor or Processes(1)
    )
    wanted = [arm for arm in Arm if arm in study.arms]
    least_arms = 1 if wanted == list(Arm) else len(wanted)  # "all" is all that a world has
    trajectories: list[Planned] = []
    notes: list[str] = []
    for lineup in lineups:
        notes += [f"{world.kind}: {world.caveat}" for world in lineup if world.caveat]
        notes += [f"{world.name}: {remark}" for world in lineup for remark in world.remarks()]
        agents = _fit([*contestants.values()], partial(why_unfit, world=lineup[0]), 1, notes)
        arms = _fit(wanted, partial(_why_no_arm, world=lineup[0]), least_arms, notes)
        for contestant, arm in product(agents, arms):
            trajectories += _trajectories(study, folder, lineup, contestant, arm)
    manifest = manifest.model_copy(update={"fresh_worlds": fresh})
    return Plan(folder, manifest, trajectories, tuple(dict.fromkeys(notes)))


def _refuse_changes(folder: RunFolder, was: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    if changes := _differences(was, now):
        raise InputError(
            f"{folder.path} was started with other settings ({changes}): "
            "repeat them, or choose another --out"
        )


def _differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def shown(value: object) -> str:
        return "not set" if value is None else str(value)

    return "; ".join(
        f"{name} was {shown(was.get(name))}, and is now {shown(now.get(name))}"
        for name in {**was, **now}
        if was.get(name) != now.get(name)
    )


def _fit(
    wanted: Sequence[_T], obstacle: Callable[[_T], str | None], needed: int, notes: list[str]
) -> list[_T]:
    """Those that a world allows. If they are fewer than `needed`, the run is refused."""
    causes = [obstacle(each) for each in wanted]
    fit = [each for each, cause in zip(wanted, causes, strict=True) if not cause]
    if len(fit) < needed:
        raise InputError(next(filter(None, causes)))
    notes += [f"left out: {cause}" for cause in causes if cause]
    return fit


def _why_no_arm(arm: Arm, world: World) -> str | None:
    if arm.is_told_rules and not world.rules:
        return f"the {arm} arm tells the rules, and {world.name} has none to tell"
    return None


def _trajectories(
    study: Study, folder: RunFolder, lineup: Lineup, contestant: Contestant, arm: Arm
) -> Iterator[Planned]:
    episode = None
    for index, world in enumerate(lineup):
        if episode is None or episode.world is not world:
            episode = Episode(world, study.settings, arm)
            if arm is Arm.FIXED:
                episode.step()  # a world with no fixed probes says so now
        header = Header(
            world=world.name,
            fingerprint=world.fingerprint,
            agent=contestant.name,
            agent_settings=dict(contestant.settings),
            arm=arm,
            index=index,
            settings=study.settings,
            milestones=episode.milestones,
            tasks=tuple(task.id for task in study.settings.tasks_of(world)),
            has_rule_reports=study.settings.rule_reports and world.rule_report() is not None,
            briefing=episode.briefing,
        )
        path = folder.journal_path(world.name, contestant.name, arm, index)
        if path.exists() and Journal.open(path).header.fingerprint != world.fingerprint:
            raise InputError(f"{path} was made in a different world named {world.name}")
        peers = [place for place, other in enumerate(lineup) if other is world]
        sources = _sources(study, folder, header, peers) if arm.uses_source else ()
        yield Planned(world, contestant, path, header, sources)


def _sources(
    study: Study, folder: RunFolder, header: Header, peers: Sequence[int]
) -> tuple[Path, ...]:
    """`peers` are the indexes of the trajectories in this one's world."""
    home = RunFolder.existing(study.earlier_run) if study.earlier_run else folder
    best = header.arm is Arm.REPLAY and study.replay == "best"
    indexes = peers if best else [header.index]
    paths = tuple(home.journal_path(header.world, header.agent, Arm.AUTONOMOUS, i) for i in indexes)
    if home == folder and Arm.AUTONOMOUS in study.arms:
        return paths
    for index, path in zip(indexes, paths, strict=True):
        wanted = f"autonomous trajectory {index} of {header.agent} in {header.world}"
        if not path.exists():
            if not header.arm.needs_source and not study.earlier_run:
                return ()
            raise InputError(
                f"the {header.arm} arm needs {wanted}, and {home.path} has none: "
                "add --arm autonomous, or name a run that has it with --from"
            )
        source = Journal.open(path)
        if changes := _differences(_pairing(source.header), _pairing(header)):
            raise InputError(f"{wanted} in {home.path} does not match this run: {changes}")
        if not source.has_explored():
            raise InputError(f"{wanted} in {home.path} has not finished exploring: resume it first")
    return paths


def _pairing(header: Header) -> dict[str, Any]:
    """What two trajectories must share for one to be the control of the other."""
    budget = header.settings.model_dump(include={"rounds", "probes"})
    return {"the world's fingerprint": header.fingerprint} | budget | header.agent_settings
