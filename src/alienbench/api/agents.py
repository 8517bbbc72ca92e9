"""From a study's keys to its agents, built in or the user's own."""

from alienbench.agents.agent import AgentSpec
from alienbench.agents.builtin import BUILT_IN, agent_named
from alienbench.agents.custom.options import AgentOptions, is_custom
from alienbench.api.options import AgentEntry, StudyOptions
from alienbench.core.errors import InputError
from alienbench.runs.planning import defaults


def agents_of(options: StudyOptions) -> dict[str, AgentOptions]:
    """Return each agent's options, by what reports call it. Its own override the study's."""
    if not options.model_fields_set & {"agents", "models"}:
        return {name: AgentOptions(name) for name in defaults.AGENTS}
    agents: dict[str, AgentOptions] = {}
    for agent in (_options_of(entry, options) for entry in options.agents):
        if agents.setdefault(agent.shown_name, agent) != agent:
            raise InputError(
                f"two different agents are called {agent.shown_name}: "
                "give each a label, in a --study file"
            )
    unpriced = {e.agent for e in options.agents if is_custom(e.agent) and e.price is None}
    if options.price is not None and not options.models and len(unpriced) > 1:
        raise InputError(
            f"one --price cannot be that of {len(unpriced)} agents: "
            "give each its own, in a --study file"
        )
    return agents


def _options_of(entry: AgentEntry, study: StudyOptions) -> AgentOptions:
    if not is_custom(entry.agent):
        agent_named(entry.agent)
        for key in sorted(entry.model_fields_set - {"agent"}):
            raise InputError(f"{entry.agent} is built in, and takes no {key}")
        return AgentOptions(entry.agent)
    if entry.label in BUILT_IN:
        raise InputError(f"{entry.label} is a built-in agent: choose another label")
    return AgentOptions(
        entry.agent,
        entry.label,
        study.agent_settings | entry.settings,
        study.deadline if entry.deadline is None else entry.deadline,
        entry.price if study.models or entry.price is not None else study.price,
    )


def agent_spec(options: AgentOptions, *, tries_it: bool, has_cap: bool) -> AgentSpec:
    if not is_custom(options.name):
        return agent_named(options.name)
    from alienbench.agents.custom.spec import custom_spec

    return custom_spec(options, tries_it=tries_it, has_cap=has_cap)
