"""`alienbench check`"""

import asyncio
from typing import Annotated

import typer

from alienbench.agents.chat.options import ModelOptions, ToolMode
from alienbench.cli import model_options as model_option
from alienbench.core.terminal import note, say


def check(
    model: Annotated[str, typer.Option(help="provider:name, or a name at --base-url.")],
    base_url: model_option.BaseUrl = None,
    api_key_env: model_option.ApiKeyEnv = None,
    max_tokens: model_option.MaxTokens = None,
    temperature: model_option.Temperature = None,
    effort: model_option.Effort = None,
    deadline: model_option.Deadline = None,
    tools: model_option.Tools = ToolMode.NATIVE,
    price: model_option.Price = None,
) -> None:
    """Spend a few calls to see that a model is ready for a long run. Exits 1 if it is not."""
    from alienbench.agents.model.preflight import Preflight
    from alienbench.agents.model.spec import model_spec

    options = ModelOptions(
        model, base_url, api_key_env, max_tokens, temperature, effort, deadline, tools, price
    )
    spec = model_spec(options, needs_key=True)
    note(f"checking {model} with a few calls")
    raise typer.Exit(0 if asyncio.run(Preflight(spec, tools, say).run()) else 1)
