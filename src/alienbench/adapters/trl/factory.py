"""The class of environment for some worlds. TRL reads the tools from it before any `reset`."""

from collections.abc import Callable
from functools import cache, partial
from inspect import Parameter, Signature

from alienbench.adapters.training.supply import Worlds, WorldSupply
from alienbench.adapters.training.world_source import DEFAULT_SOURCE
from alienbench.adapters.trl.environment import Environment
from alienbench.core.errors import InputError
from alienbench.core.world import Tool
from alienbench.protocol.settings import Settings
from alienbench.runs.planning.defaults import one_exam


def environment_factory(
    world: Worlds = DEFAULT_SOURCE,
    *,
    rounds: int | None = None,
    probes: int | None = None,
    tasks: int | None = None,
) -> Callable[[], Environment]:
    """Return the `environment_factory` of a `GRPOTrainer`. Each row's `seed` chooses a world."""
    supply, settings = WorldSupply(world), one_exam(rounds, probes, tasks)
    tools = {tool.name: tool for source in supply.sources for tool in source.tools()}
    # A class that is made here cannot be pickled, but the way to make it can.
    return partial(_environment, tuple(tools.values()), supply, settings)


def _environment(tools: tuple[Tool, ...], supply: WorldSupply, settings: Settings) -> Environment:
    return _class_with(tools)(supply, settings)


@cache
def _class_with(tools: tuple[Tool, ...]) -> type[Environment]:
    # TRL logs the reward under the name of the class, and scores only instances of that very class.
    return type("AlienBench", (Environment,), {tool.name: _method_for(tool) for tool in tools})


def _method_for(tool: Tool) -> Callable[..., str]:
    """Return a method with the name and the argument that the tool has in `alienbench run`."""
    name, argument = tool.name, tool.argument or ""
    if name.startswith("_") or hasattr(Environment, name) or not argument.isidentifier():
        raise InputError(f"TRL cannot offer a tool named {name}({argument})")

    def probe(self: Environment, /, **arguments: object) -> str:
        return self._probe(name, arguments)

    probe.__name__ = name
    # The limits of a probe differ by level, so they are left to the briefing.
    probe.__doc__ = f"Probe the real world once.\n\nArgs:\n    {argument}: The whole probe."
    probe.__annotations__ = {argument: str, "return": str}
    probe.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter("self", Parameter.POSITIONAL_ONLY),
            Parameter(argument, Parameter.KEYWORD_ONLY, annotation=str),
        ]
    )
    return probe
