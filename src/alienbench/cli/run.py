"""`alienbench run`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alienbench.agents.chat.options import ModelOptions, ToolMode
from alienbench.cli import model_options as model_option
from alienbench.cli.executor_options import Jobs, Scheduler
from alienbench.cli.live import showing
from alienbench.cli.run_options import refuse_idle_options, specs_from
from alienbench.cli.terminal import note, say
from alienbench.core.errors import InputError
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.interruption import run_until_interrupted
from alienbench.runs.execution.preparing import preparing
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute, prices_due
from alienbench.runs.executors import Executor, open_executor
from alienbench.runs.planning import defaults, limits
from alienbench.runs.planning.identity import systems_in
from alienbench.runs.planning.plan import Study, make_plan
from alienbench.runs.storage.folder import RunFolder


def _count(help_text: str, least: int = 1, most: int | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=least, max=most, help=help_text)
    return option


def run(
    context: typer.Context,
    world: Annotated[
        list[str] | None,
        typer.Option(
            help="A name such as aliencode:7 or alienlogic-easy-test:0-9, one without a seed for "
            "a fresh one, a file, or a folder of files. Repeatable. "
            "[default: seed 1 of each kind]"
        ),
    ] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            help="scientist, trusting, declining, or your own as package.module:Class. Repeatable. "
            "[default, without --model: scientist and trusting]"
        ),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(help="provider:name, or a name at --base-url. Repeatable.")
    ] = None,
    base_url: model_option.BaseUrl = None,
    same_model: Annotated[
        bool,
        typer.Option(
            "--same-model", help="The model at this address is the one that the run began with."
        ),
    ] = False,
    arm: Annotated[
        list[str] | None,
        typer.Option(
            help="autonomous, replay, fixed, no-feedback, direct, open-book, "
            "open-book-after, or all. Repeatable. [default: autonomous]"
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The run's folder. The same command resumes it. [default: one under runs/]"
        ),
    ] = None,
    trajectories: Annotated[
        int | None,
        _count("For each world, agent and arm. [default: 3]", most=limits.MOST_TRAJECTORIES),
    ] = None,
    rounds: Annotated[int | None, _count("Rounds of exploring. [default: 4]", 0)] = None,
    probes: Annotated[int | None, _count("Tool calls in a round. [default: 12]")] = None,
    answers: Annotated[int | None, _count("Times that each task is asked. [default: 3]")] = None,
    tasks: Annotated[int | None, _count("A stratified, seeded subset. [default: all]")] = None,
    milestones: Annotated[
        str | None, typer.Option(help="Take exams only at these, such as 0,4, and at the last.")
    ] = None,
    rule_reports: Annotated[bool, typer.Option(help="Ask for the rules at each milestone.")] = True,
    quick: Annotated[
        bool, typer.Option("--quick", help="A first try, in under 100 calls.")
    ] = False,
    earlier_run: Annotated[
        Path | None,
        typer.Option(
            "--from",
            help="An earlier run, with the autonomous trajectories that control arms need.",
        ),
    ] = None,
    replay: Annotated[
        Literal["each", "best"],
        typer.Option(help="Replay each autonomous trajectory, or the best, as the paper does."),
    ] = "each",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print calls, tokens and price, and call nothing.")
    ] = False,
    max_cost: Annotated[
        float | None,
        typer.Option(min=0, help="Start no call once the run has cost this many dollars."),
    ] = None,
    concurrency: Annotated[
        int, _count("The most calls in flight, for each model.", most=limits.MOST_CONCURRENCY)
    ] = CallLimits.concurrency,
    retries: Annotated[
        int, _count("For a call that the provider fails.", 0, limits.MOST_RETRIES)
    ] = CallLimits.retries,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    api_key_env: model_option.ApiKeyEnv = None,
    max_tokens: model_option.MaxTokens = None,
    temperature: model_option.Temperature = None,
    effort: model_option.Effort = None,
    deadline: model_option.Deadline = None,
    tools: model_option.Tools = ToolMode.NATIVE,
    price: model_option.Price = None,
) -> None:
    """Measure agents in worlds. With no options: the scientist and trusting, with no key."""
    arms = defaults.arms_from(arm)
    agents, models = agent or ([] if model else defaults.AGENTS), model or []
    refuse_idle_options(context, agents, models, arms)
    known_systems = systems_in(*(RunFolder(path) for path in (out, earlier_run) if path))
    if same_model and not any(name in systems for _, systems in known_systems for name in models):
        raise InputError("--same-model needs --out or --from, with a run that has this model")
    given = ModelOptions(
        "", base_url, api_key_env, max_tokens, temperature, effort, deadline, tools, price
    )
    needs_key = not dry_run and scheduler is None  # a cluster's workers have their own
    specs = specs_from(agents, models, given, known_systems, max_cost, needs_key)
    study = Study(
        worlds=world or (defaults.QUICK_WORLDS if quick else defaults.WORLDS),
        specs=specs,
        arms=arms,
        trajectories=trajectories or (1 if quick else defaults.TRAJECTORIES),
        settings=defaults.settings_from(
            quick,
            milestones,
            rounds=rounds,
            probes=probes,
            answers=answers,
            tasks=tasks,
            rule_reports=rule_reports,
        ),
        earlier_run=earlier_run,
        replay=replay,
        same_model=same_model,
    )
    limits.refuse_too_large(study, concurrency)
    folder = RunFolder(out or defaults.folder_for(study))
    folder.refuse_foreign()
    with open_executor(jobs, scheduler, note) as executor:
        if dry_run:
            from alienbench.runs.planning.estimate import describe_cost

            say(describe_cost(make_plan(study, folder, executor)))
        elif not _carry_out(study, folder, CallLimits(concurrency, retries, max_cost), executor):
            raise typer.Exit(1)


def _carry_out(study: Study, folder: RunFolder, limits: CallLimits, executor: Executor) -> bool:
    from alienbench.analysis.report.finish import finish_run
    from alienbench.analysis.report.head_start import head_start

    with folder.locked():
        with preparing(study.specs, executor):
            plan = make_plan(study, folder, executor)
        prices_due(plan, limits)  # it refuses a blind cap, before the folder changes
        plan.write()
        note(f"running in {folder.path}")
        progress = Progress(notify=note)
        with showing(progress), head_start(folder, progress):
            run_until_interrupted(execute(plan, limits, progress, executor), progress)
        executor.close()  # the report needs no workers
        complete = progress.answered == progress.questions > 0
        if not complete:
            cause = progress.stopped_by or "some calls failed"
            note(f"incomplete: {cause}. The same command resumes the run.")
        say(finish_run(folder))
        return complete
