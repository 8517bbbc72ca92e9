"""The order in which a plan's trajectories are run."""

from collections.abc import Sequence

from alienbench.agents.agent import AgentSpec
from alienbench.core.names import WorldName
from alienbench.protocol.messages import Usage
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.plan import Plan, Planned

_TYPICAL_CALL = Usage(input_tokens=10_000, output_tokens=1_000)
_TYPICAL_DOLLARS = 0.01  # for a model whose price is known only from its replies


def stages_of(trajectories: Sequence[Planned]) -> list[list[Planned]]:
    """Return the trajectories in two stages: those without a source, then those that have one."""
    first = [planned for planned in trajectories if not planned.sources]
    return [first, [planned for planned in trajectories if planned.sources]]


def by_world(plan: Plan) -> list[list[Planned]]:
    """Return each world's trajectories, in the order in which a cap is to buy them.

    All agents and arms have their first trajectory before any has its second, the cheapest agent
    first. A control arm comes after its sources.
    """
    specs = {planned.spec.name: planned.spec for planned in plan.trajectories}
    dollars = {name: dollars_a_call(spec) for name, spec in specs.items()}

    def place(planned: Planned) -> tuple[int, float, str, int]:
        header = planned.header
        index = max(header.index, len(planned.sources) - 1)
        return index, dollars[header.agent], header.agent, list(Arm).index(header.arm)

    own: dict[str, list[Planned]] = {}
    for planned in plan.trajectories:
        own.setdefault(planned.world.name, []).append(planned)
    return [sorted(trajectories, key=place) for trajectories in own.values()]


def dollars_a_call(spec: AgentSpec) -> float:
    """Return a rough price, which serves only to compare agents."""
    if spec.price is None:
        return 0.0
    found = spec.price(_TYPICAL_CALL)
    return _TYPICAL_DOLLARS if found is None else found


def series_of(planned: Planned) -> str:
    return WorldName.of(planned.world.name).series
