"""`alienbench run`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alienbench.agents.chat.options import ToolMode
from alienbench.cli import model_options as model_option
from alienbench.cli.executor_options import Jobs, Scheduler
from alienbench.cli.stopping import interruptible
from alienbench.core.terminal import say
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.planning import limits

_KEYS = {
    "world": "worlds",
    "agent": "agents",
    "agent_setting": "agent_settings",
    "model": "models",
    "arm": "arms",
    "earlier_run": "from",
}


def _count(help_text: str, least: int = 1, most: int | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=least, max=most, help=help_text)
    return option


def run(
    context: typer.Context,
    study: Annotated[
        Path | None,
        typer.Option(help="A TOML file with these options as its keys. Options override it."),
    ] = None,
    suite: Annotated[
        str | None, typer.Option(help="A fixed design: paper-1, core-1 or ladder-1.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Draw unguessable seeds in the place of the given ones.")
    ] = False,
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
            help="scientist, trusting, declining, or your own as package.module:Class or "
            '"cmd:WORDS". Repeatable. [default, without --model: scientist and trusting]'
        ),
    ] = None,
    agent_setting: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="For your own agents, and recorded. The value is JSON, or else text. Repeatable.",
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
    control_worlds: Annotated[
        int | None,
        _count(
            "Run control arms only in the first N worlds of each kind and level. [default: all]"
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
        bool, typer.Option("--dry-run", help="Print the cost and the power, and call nothing.")
    ] = False,
    max_cost: Annotated[
        float | None,
        typer.Option(min=0, help="Dollars. Worlds are finished in order, until they are spent."),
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
    from alienbench.api.running import carry_out, estimate
    from alienbench.api.studies.layers import options_from

    options = options_from(_study_in(context))
    if dry_run:
        say(estimate(options))
        return
    with interruptible("The same command resumes the run."):
        ended = carry_out(options)
    say(ended.report.text)
    raise typer.Exit(0 if ended.is_complete else 1)


def _study_in(context: typer.Context) -> dict[str, object]:
    """Return the options that were typed, as the keys of a study."""
    sources = {name: context.get_parameter_source(name) for name in context.params}
    typed = (name for name, source in sources.items() if source and source.name == "COMMANDLINE")
    return {_KEYS.get(name, name): context.params[name] for name in typed if name != "dry_run"}
