"""The options about a language model, which several commands share."""

from typing import Annotated

import typer

from alienbench.agents.chat.options import ToolMode

BaseUrl = Annotated[
    str | None,
    typer.Option(help="An OpenAI-compatible chat endpoint, such as http://localhost:8000/v1."),
]
ApiKeyEnv = Annotated[
    str | None,
    typer.Option(
        help="The environment variable with the key. By default a provider gets its own, "
        "and a server at --base-url none."
    ),
]
MaxTokens = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="The cap on one reply, reasoning included. "
        "[default: what the model allows, up to 65,536]",
    ),
]
Temperature = Annotated[float | None, typer.Option(min=0, help="By default, the provider's.")]
Effort = Annotated[
    str | None,
    typer.Option(
        help="Reasoning effort, such as low, medium or high; for anthropic, google and openrouter "
        "also a number of thinking tokens. By default, the provider's."
    ),
]
Deadline = Annotated[
    float | None,
    typer.Option(help="Seconds for one reply. A later one is out of time, and scores 0."),
]
Tools = Annotated[
    ToolMode,
    typer.Option(
        help="native: tool calls. drop: the same, but exams carry no tool list, for servers that "
        "reject tool_choice none. text: for models without tool calling."
    ),
]
Price = Annotated[
    str | None,
    typer.Option(help="Dollars for a million tokens, as INPUT,OUTPUT or INPUT,OUTPUT,CACHED."),
]
