"""Taking a written plan back, when a server has refused one of its models."""

import shutil

from alienbench.protocol.events import Draft, Reply
from alienbench.protocol.messages import Turn
from alienbench.runs.planning.plan import Plan, Planned
from alienbench.runs.storage.folder import STUDY_FILE
from alienbench.runs.storage.journal import Journal, usage_of
from alienbench.runs.storage.manifest import TrajectoryKey


def withdraw(plan: Plan) -> list[str]:
    """Remove what the plan added, but for the agents that have made a call. Return their names."""
    folder, earlier = plan.folder, plan.earlier.due if plan.earlier else ()
    added = {TrajectoryKey.of(planned.header): planned for planned in plan.trajectories}
    for key in earlier:
        added.pop(key, None)
    called = {key.agent for key, planned in added.items() if _has_called(planned)}
    due = (*earlier, *(key for key in added if key.agent in called))
    base = plan.manifest if called or not plan.earlier else plan.earlier
    kept = {key.agent for key in due}
    systems = {name: system for name, system in base.systems.items() if name in kept}
    # The manifest goes first, so that a kill leaves no journal due that is gone.
    folder.save_manifest(base.model_copy(update={"due": due, "systems": systems}))
    for key, planned in added.items():
        if key.agent not in called:
            planned.path.unlink()
    for world in plan.worlds.keys() - {key.world for key in due}:
        folder.world_path(world).unlink()
    if not due:
        for name in ("journals", "worlds"):
            shutil.rmtree(folder.path / name)
        for name in (STUDY_FILE, "cache.json", "run.json"):
            (folder.path / name).unlink(missing_ok=True)
    return sorted(called)


def _has_called(planned: Planned) -> bool:
    events = Journal.open(planned.path).events() if planned.spec.calls_out else ()
    return any(isinstance(event, Turn | Draft | Reply) or usage_of(event) for event in events)
