"""An agent that keeps a notebook with a language model: a start for your own. From the top of the
clone, with the `models` extra:

alienbench run --agent examples.notebook_agent:NotebookAgent --quick \\
    --agent-setting model=anthropic:MODEL

For a server of your own, give `model=NAME` and `base_url=http://localhost:8000/v1`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import alienbench

Evidence = Sequence[tuple[str, str]]

PROBE = (
    "Choose the probe that would teach you the most. You have no tool to call: end your reply with "
    "the probe's text alone in a fenced block, and it will be run. To end the round, give no block."
)
REFLECT = (
    "The round is over. Write your notebook again, in at most {words} words: what you know of the "
    "real world, with its evidence, and what to try next. You will not see these probes again."
)


@cache
def client(model: str, base_url: str | None) -> Model:
    """A client cannot be copied, so it lives here, and not in the instance."""
    if base_url is None:
        return infer_model(model)
    return OpenAIChatModel(model, provider=OpenAIProvider(base_url=base_url, api_key="none"))


class NotebookAgent:
    stateful = True

    def __init__(
        self, model: str, base_url: str | None = None, words: int = 600, max_tokens: int = 16_000
    ) -> None:
        self.model, self.base_url, self.words, self.max_tokens = model, base_url, words, max_tokens
        self.notebook = "(empty)"
        self.noted = 0  # how much of the evidence the notebook covers
        client(model, base_url)  # so a wrong provider or a missing key is found before the run

    async def probe(self, briefing: str, evidence: Evidence) -> str | None:
        reply = await self.ask(briefing, evidence, PROBE)
        blocks = re.findall(r"^```[^\n]*\n(.*?)\n```", reply, re.DOTALL | re.MULTILINE)
        return blocks[-1] if blocks else None

    async def reflect(self, briefing: str, evidence: Evidence) -> None:
        if notebook := await self.ask(briefing, evidence, REFLECT.format(words=self.words)):
            self.notebook, self.noted = notebook, len(evidence)

    async def answer(self, briefing: str, evidence: Evidence, task: str) -> str:
        return await self.ask(briefing, evidence, f"This is an exam, with no probes.\n\n{task}")

    async def ask(self, briefing: str, evidence: Evidence, request: str) -> str:
        """Return the model's reply, or nothing if it was cut off: it may end in a draft."""
        recent = [f"Probe:\n{probe}\nResult:\n{seen}" for probe, seen in evidence[self.noted :]]
        parts = [briefing, "# Your notebook", self.notebook, *recent, "# Now", request]
        response = await model_request(
            client(self.model, self.base_url),
            [ModelRequest.user_text_prompt("\n\n".join(parts))],
            model_settings={"max_tokens": self.max_tokens},
        )
        cost = None
        with suppress(LookupError, ValueError):  # it has no listed price: give --price
            cost = None if self.base_url else float(response.cost().total_price)
        alienbench.record_usage(
            input_tokens=response.usage.input_tokens,
            cached_tokens=response.usage.cache_read_tokens,
            output_tokens=response.usage.output_tokens,
            cost=cost,
        )
        return "" if response.finish_reason == "length" else (response.text or "").strip()
