"""The agents that need no model, by name."""

from collections.abc import Callable

from alienbench.agents.agent import Agent, Contestant
from alienbench.agents.baselines import Declining, Trusting
from alienbench.agents.own import own_contestant
from alienbench.agents.scientist import ScientistAgent
from alienbench.core.errors import unknown
from alienbench.core.world import World
from alienbench.worlds.kinds import kind_named

BUILT_IN: dict[str, Callable[[World], Agent]] = {
    "scientist": lambda world: ScientistAgent(kind_named(world.kind).scientist),
    "trusting": Trusting,
    "declining": lambda world: Declining(),
}


def agent_named(name: str) -> Contestant:
    if ":" in name:
        return own_contestant(name)
    if name not in BUILT_IN:
        raise unknown("agent", name, BUILT_IN)
    return Contestant(name, BUILT_IN[name])
