"""The part of the analysis that takes experiments: findings and baselines, world by world."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from alienbench.analysis.scoring.baselines import BaselinePlan, Baselines
from alienbench.analysis.scoring.cache import Cache, open_caches
from alienbench.analysis.scoring.experiments import Experiment, do_in_workers
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.rows import Row, row_of
from alienbench.analysis.scoring.stages import Findings
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.discovery import findings_of
from alienbench.protocol.settings import Settings
from alienbench.runs.storage.folder import RunFolder

BaselineTable = dict[tuple[str, Settings], Baselines]  # by fingerprint and settings
_FINDINGS: TypeAdapter[Findings | None] = TypeAdapter(Findings | None)


class _WorldPlan:
    """The experiments that the trajectories of one world need."""

    def __init__(
        self, trajectories: Sequence[Trajectory], cache_of: Callable[[Iterable[RunFolder]], Cache]
    ) -> None:
        self.world = trajectories[0].world
        self.findings: list[tuple[Experiment[Findings | None], list[Trajectory]]] = []
        by_probes = grouped(trajectories, lambda t: tuple(probe.text for probe in t.evidence))
        for probes, own in by_probes.items():
            work, cache = partial(findings_of, probes=probes), cache_of(t.folder for t in own)
            key = {"world": self.world.fingerprint, "probes": probes}
            self.findings.append((Experiment(work, len(probes), _FINDINGS, key, cache), own))
        self.baselines = {
            settings: BaselinePlan(own, cache_of(t.folder for t in own))
            for settings, own in grouped(trajectories, lambda t: t.header.settings).items()
        }

    @property
    def experiments(self) -> list[Experiment[Any]]:
        of_baselines = (each for plan in self.baselines.values() for each in plan.experiments)
        return [*(each for each, _ in self.findings), *of_baselines]


def examine(
    trajectories: Sequence[Trajectory], jobs: int | None
) -> tuple[dict[Trajectory, Row], BaselineTable]:
    """Return the rows with their findings, and the baselines. Both go through the runs' caches."""
    rows: dict[Trajectory, Row] = {}
    by_world: BaselineTable = {}
    with open_caches() as cache_of:
        by_fingerprint = grouped(trajectories, lambda t: t.header.fingerprint)
        plans = [_WorldPlan(alike, cache_of) for alike in by_fingerprint.values()]
        do_in_workers([(plan.world, plan.experiments) for plan in plans], jobs)
        for plan in plans:
            # A copy, so that what the world caches for this work is freed with it.
            world = plan.world.model_copy()
            for experiment, own in plan.findings:
                findings = experiment.result(world)
                rows |= {trajectory: row_of(trajectory, findings) for trajectory in own}
            for settings, baselines in plan.baselines.items():
                by_world[plan.world.fingerprint, settings] = baselines.measured(world)
    return rows, by_world
