"""The agents that need no model, by name."""

from collections.abc import Callable
from functools import partial

from alienbench.agents.agent import Agent, AgentSpec
from alienbench.agents.baselines import Declining, Trusting
from alienbench.agents.scientist import ScientistAgent
from alienbench.core.discovery import CatalogKind
from alienbench.core.errors import InputError, unknown
from alienbench.core.world import World
from alienbench.worlds.kinds import kind_named


def _scientist(world: World) -> Agent:
    if not isinstance(kind := kind_named(world.kind), CatalogKind):
        raise InputError(f"the scientist needs a catalog of rules, and {world.name} has none")
    return ScientistAgent(kind.scientist, world.rules)


BUILT_IN: dict[str, Callable[[World], Agent]] = {
    "scientist": _scientist,
    "trusting": Trusting,
    "declining": lambda world: Declining(),
}


def why_unfit(spec: AgentSpec, world: World) -> str | None:
    """Return why the agent cannot be measured in this world, or None if it can."""
    try:
        if spec.for_world is _scientist:
            _scientist(world)
    except InputError as error:
        return str(error)
    return None


def agent_named(name: str) -> AgentSpec:
    if name not in BUILT_IN:
        own = '. Name your own as package.module:Class or "cmd:WORDS"' * bool({*name} & {*"./ "})
        raise InputError(f"{unknown('agent', name, BUILT_IN)}{own}")
    return AgentSpec(name, BUILT_IN[name], remake=partial(agent_named, name), calls_out=False)
