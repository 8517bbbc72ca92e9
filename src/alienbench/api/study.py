"""From a study's keys to the study. A key that would do nothing, or is ambiguous, is refused."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from alienbench.agents.agent import AgentSpec
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.custom.options import AgentOptions, is_custom
from alienbench.agents.model.endpoint import options_for_each
from alienbench.api.agents import agent_spec, agents_of
from alienbench.api.options import (
    FOR_ONE_SERVER,
    AgentEntry,
    ModelEntry,
    ModelSettings,
    StudyOptions,
)
from alienbench.core.errors import InputError
from alienbench.protocol.settings import Arm
from alienbench.runs.planning import defaults, limits
from alienbench.runs.planning.identity import KnownSystems, systems_in, with_earlier_cap
from alienbench.runs.planning.plan import Study
from alienbench.runs.planning.worlds import generators_of, without_seeds
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.kinds import kind_named

_FOR_MODELS = (*ModelSettings.model_fields, "same_model", "max_cost", "retries")
_FOR_OWN_AGENTS = ("deadline", "price", "max_cost")
_LONGEST_DEADLINE = 7 * 24 * 3600


def study_of(options: StudyOptions, *, needs_key: bool) -> tuple[Study, RunFolder]:
    """Return the study and its folder. Nothing is written, and no world is built."""
    arms, quick = defaults.arms_from(options.arms), options.quick
    agents = agents_of(options)  # first: a mistyped one says more than the keys it leaves idle
    _refuse_idle_keys(options, arms)
    counts = options.model_dump(include={"rounds", "probes", "answers", "tasks", "rule_reports"})
    worlds = options.worlds or (defaults.QUICK_WORLDS if quick else defaults.WORLDS)
    study = Study(
        worlds=without_seeds(worlds) if options.fresh else worlds,
        specs=_specs(options, agents, needs_key),
        arms=arms,
        trajectories=options.trajectories or (1 if quick else defaults.TRAJECTORIES),
        settings=defaults.settings_from(quick, options.milestones, **counts),
        earlier_run=options.earlier_run,
        replay=options.replay,
        same_model=options.same_model,
        control_worlds=options.control_worlds,
    )
    limits.refuse_too_large(study, options.concurrency)
    folder = RunFolder(options.out or defaults.folder_for(study))
    folder.refuse_foreign()
    _refuse_other_generators(options, study, folder)
    return study, folder


def _refuse_other_generators(options: StudyOptions, study: Study, folder: RunFolder) -> None:
    for kind in options.generators:
        kind_named(kind)
    if not options.generators:
        return
    for kind, found in generators_of(study.worlds, folder, study.earlier_folder):
        if (meant := options.generators.get(kind, found)) != found:
            stored = options.study.parent / "worlds" if options.study else None
            raise InputError(
                f"the study is for generator {meant} of {kind}, and its names now give the worlds "
                f"of generator {found}: to repeat it, use the world files in its run's folder, "
                f"with --world {stored if stored and stored.is_dir() else 'RUN/worlds'}"
            )


def _refuse_idle_keys(options: StudyOptions, arms: Sequence[Arm]) -> None:
    needs = dict.fromkeys(() if options.models else _FOR_MODELS, "--model")
    if any(is_custom(entry.agent) for entry in options.agents):
        needs = {name: needed for name, needed in needs.items() if name not in _FOR_OWN_AGENTS}
    else:
        needs |= dict.fromkeys(needs.keys() & _FOR_OWN_AGENTS, "--model, or an agent of your own")
        needs["agent_settings"] = "an --agent of your own"
    if set(arms) == {Arm.AUTONOMOUS}:
        needs["control_worlds"] = "a control --arm, such as direct"
    if Arm.REPLAY not in arms:
        needs["replay"] = "--arm replay"
    if not any(arm.uses_source for arm in arms):
        needs["earlier_run"] = "--arm " + " or ".join(arm for arm in Arm if arm.uses_source)
    for name, needed in needs.items():
        if name in options.model_fields_set and getattr(options, name) is not False:
            key = StudyOptions.model_fields[name].alias or name.replace("settings", "setting")
            raise InputError(f"--{key.replace('_', '-')} needs {needed}")


def _specs(
    options: StudyOptions, agents: Mapping[str, AgentOptions], needs_key: bool
) -> list[AgentSpec]:
    """Return the agents and then the models, each once."""
    if options.max_cost is not None and not math.isfinite(options.max_cost):
        raise InputError(f"--max-cost takes a number of dollars, not {options.max_cost}")
    entries: list[ModelSettings | AgentEntry] = [options, *options.models, *options.agents]
    for deadline in (entry.deadline for entry in entries):
        if deadline is not None and not 0 < deadline <= _LONGEST_DEADLINE:
            raise InputError(f"--deadline takes seconds, above 0 and up to a week, not {deadline}")
    models = models_of(options)
    if not (agents or models):
        raise InputError("the study has no agent and no model")
    if both := agents.keys() & models.keys():
        raise InputError(f"{min(both)} is the name of both an --agent and a --model")
    known = (name for _, systems in _known_systems(options) for name in systems)
    if options.same_model and models.keys().isdisjoint(known):
        raise InputError("--same-model needs --out or --from, with a run that has this model")
    has_cap = options.max_cost is not None
    specs = [agent_spec(agent, tries_it=needs_key, has_cap=has_cap) for agent in agents.values()]
    for model in models.values():
        from alienbench.agents.model.spec import model_spec

        try:
            specs.append(model_spec(model, needs_price=has_cap, needs_key=needs_key))
        except InputError as error:
            is_clear = len(models) == 1 or model.shown_name in str(error)
            raise InputError(error if is_clear else f"{model.shown_name}: {error}") from None
    return specs


def _known_systems(options: StudyOptions) -> list[KnownSystems]:
    return systems_in(*(RunFolder(path) for path in (options.out, options.earlier_run) if path))


def models_of(options: StudyOptions) -> dict[str, ModelOptions]:
    """Return each model's options, by what reports call it. Its own override the study's."""
    entries = list(dict.fromkeys(options.models))
    shared = ModelOptions("", **options.given_settings())
    _refuse_one_for_all(entries, shared)
    inherited = options_for_each([entry.model for entry in entries], shared)
    models: dict[str, ModelOptions] = {}
    for entry, start in zip(entries, inherited, strict=True):
        model = replace(start, label=entry.label, **entry.given_settings())
        if models.setdefault(model.shown_name, model) != model:
            raise InputError(
                f"two different models are called {model.shown_name}: give each a label"
            )
    known = _known_systems(options)
    return {name: with_earlier_cap(model, known) for name, model in models.items()}


def _refuse_one_for_all(entries: Sequence[ModelEntry], shared: ModelOptions) -> None:
    """Refuse a key or a price that could reach a server which it was not meant for."""
    if len(entries) > 1 and any(entry.base_url for entry in entries):
        for key in FOR_ONE_SERVER:
            if getattr(shared, key) is not None:
                raise InputError(f"the models have servers of their own: give each its own {key}")
    if shared.base_url is not None:
        return
    remedy = "give each its own, in a --study file"
    unpriced = {entry.model for entry in entries if entry.price is None}
    if shared.price is not None and len(unpriced) > 1:
        raise InputError(f"one --price cannot be that of {len(unpriced)} models: {remedy}")
    providers = {entry.model.partition(":")[0] for entry in entries if entry.api_key_env is None}
    if shared.api_key_env is not None and len(providers) > 1:
        raise InputError(f"--api-key-env would send one key to several providers: {remedy}")
