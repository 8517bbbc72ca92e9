"""What the options of `alienbench run` apply to. One that would do nothing is refused."""

import math
from collections.abc import Sequence

import typer

from alienbench.agents.agent import AgentSpec
from alienbench.agents.builtin import agent_named
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.endpoint import options_for_each
from alienbench.core.errors import InputError
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.identity import KnownSystems, with_earlier_cap

_FOR_MODELS = (
    "base_url",
    "same_model",
    "api_key_env",
    "max_tokens",
    "temperature",
    "effort",
    "tools",
    "price",
    "max_cost",
    "retries",
)
_LONGEST_DEADLINE = 7 * 24 * 3600


def refuse_idle_options(
    context: typer.Context, agents: Sequence[str], models: Sequence[str], arms: Sequence[Arm]
) -> None:
    needs = dict.fromkeys(() if models else _FOR_MODELS, "--model")
    if not models and not any(":" in name for name in agents):
        needs["deadline"] = "--model, or an agent of your own"
    if Arm.REPLAY not in arms:
        needs["replay"] = "--arm replay"
    if not any(arm.uses_source for arm in arms):
        needs["earlier_run"] = "--arm " + " or ".join(arm for arm in Arm if arm.uses_source)
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in needs and source and source.name == "COMMANDLINE":
            raise InputError(f"{option.opts[0]} needs {needs[option.name]}")


def specs_from(
    agents: Sequence[str],
    models: Sequence[str],
    given: ModelOptions,
    known_systems: list[KnownSystems],
    max_cost: float | None,
    needs_key: bool,
) -> list[AgentSpec]:
    """Return the agents and then the models, each once, with the options that are theirs."""
    agents, models = list(dict.fromkeys(agents)), list(dict.fromkeys(models))
    if both := set(agents) & set(models):
        raise InputError(f"{min(both)} is the name of both an --agent and a --model")
    if max_cost is not None and not math.isfinite(max_cost):
        raise InputError(f"--max-cost takes a number of dollars, not {max_cost}")
    if given.deadline is not None and not 0 < given.deadline <= _LONGEST_DEADLINE:
        raise InputError(
            f"--deadline takes seconds, above 0 and up to a week, not {given.deadline}"
        )
    if given.base_url is None:
        _refuse_one_for_all(models, given)
    specs = [agent_named(name, given.deadline) for name in agents]
    for options in options_for_each(models, given) if models else ():
        from alienbench.agents.model.spec import model_spec

        capped = with_earlier_cap(options, known_systems)
        specs.append(model_spec(capped, needs_price=max_cost is not None, needs_key=needs_key))
    return specs


def _refuse_one_for_all(hosted: Sequence[str], given: ModelOptions) -> None:
    remedy = "run them one by one, with the same --out"
    if given.price is not None and len(hosted) > 1:
        raise InputError(f"one --price cannot be that of {len(hosted)} models: {remedy}")
    if given.api_key_env is not None and len({name.partition(":")[0] for name in hosted}) > 1:
        raise InputError(f"--api-key-env would send one key to several providers: {remedy}")
