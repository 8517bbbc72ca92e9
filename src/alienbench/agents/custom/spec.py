"""The entry point of this package: a user's agent, checked and ready for a run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from alienbench.agents.agent import AgentSpec
from alienbench.agents.custom import command_line
from alienbench.agents.custom.agent import Account, Backend, CustomAgent
from alienbench.agents.custom.command import AgentCommand
from alienbench.agents.custom.options import AgentOptions
from alienbench.agents.custom.python_class import AgentClass, Instance
from alienbench.agents.custom.snapshots import Snapshots
from alienbench.agents.rates import price_at
from alienbench.core.errors import InputError
from alienbench.core.world import fingerprint_of


def custom_spec(
    options: AgentOptions,
    *,
    tries_it: bool = True,
    has_cap: bool = False,
    source: str | None = None,
    snapshots: Snapshots | None = None,
) -> AgentSpec:
    """Load a user's agent. Without `tries_it` it is not made or run, which may need a key.

    A worker passes `source`, the recorded hash that it must match, and the run's `snapshots`.
    """
    name, shown = options.name, options.shown_name
    new_backend: Callable[[], Backend]
    agent: AgentCommand | AgentClass
    if command_line.is_command(name):
        options = replace(options, name=command_line.with_paths(name, Path.cwd()))
        agent = AgentCommand(options.name, shown, options.settings, options.deadline)
        name = command_line.with_paths(name, Path.cwd(), lambda path: path.resolve().name)
        check, new_backend = agent.check, lambda: agent
    elif (agent := AgentClass(name, options.settings, options.deadline)).is_stateful:
        snapshots = snapshots or Snapshots.of_this_user()
        check, new_backend = partial(agent.check, snapshots), partial(Instance, agent, snapshots)
    else:
        check, new_backend = partial(agent.check, None), lambda: agent
    found = fingerprint_of(agent.hashes)[:12]
    if source not in (None, found):
        raise InputError(f"the source of {shown} is not the one with which the run began")
    price = None if options.price is None else price_at(options.price)
    account = Account(shown, price, has_cap)
    if tries_it:
        check()
    idle = isinstance(agent, AgentClass) and agent.reflects_in_vain
    recorded: dict[str, Any] = {
        "source": found,
        "deadline": options.deadline,
        "agent": None if name == shown else name,
        **{f"settings.{key}": value for key, value in options.settings.items()},
    }
    return AgentSpec(
        shown,
        lambda world: CustomAgent(new_backend(), account),
        {key: value for key, value in recorded.items() if value is not None},
        price=price or (lambda usage: None),
        remake=partial(custom_spec, options, has_cap=has_cap, source=found, snapshots=snapshots),
        is_custom=True,
        misses_given_probes=snapshots is not None and not agent.reflects,
        remark=f"{shown} is not stateful, so its method reflect is never called" if idle else None,
    )
