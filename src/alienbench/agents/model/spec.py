"""The entry point of this package. pydantic-ai is imported only when a call is to be made."""

from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from alienbench.agents.agent import AgentSpec
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.endpoint import endpoint_for
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.protocol.messages import Usage

if TYPE_CHECKING:
    from alienbench.agents.model.agent import ModelAgent


def model_spec(
    options: ModelOptions, *, needs_price: bool = False, needs_key: bool = False
) -> AgentSpec:
    """Return a model's spec. Without `needs_key`, a missing key fails only at the first call."""
    endpoint = endpoint_for(options)
    provider = endpoint.provider
    if find_spec("pydantic_ai") is None:
        raise InputError(needs_extra("a language model", "models"))
    from alienbench.agents.model.prices import price_for

    price, states_cost = price_for(options.price, endpoint), provider.api == "openrouter"
    if needs_price and not states_cost and price(Usage(input_tokens=1, output_tokens=1)) is None:
        raise InputError(
            f"--max-cost needs a price, and none is known for {options.name}: "
            "give --price INPUT,OUTPUT, in dollars for a million tokens"
        )
    if needs_key and endpoint.missing_key:
        raise InputError(endpoint.missing_key)

    @cache
    def agent() -> "ModelAgent":
        from alienbench.agents.model.agent import ModelAgent

        return ModelAgent(endpoint, options, price, needs_price)

    async def is_listed() -> bool | None:
        from alienbench.agents.model import listing

        return await listing.is_listed(endpoint)

    return AgentSpec(
        options.shown_name,
        lambda world: agent(),
        options.settings | ({"server": endpoint.server} if endpoint.server else {}),
        close=lambda: agent().close(),
        price=price,
        remake=partial(model_spec, options, needs_price=needs_price, needs_key=True),
        prepare=(lambda: agent().open()) if needs_key else None,
        is_listed=is_listed if needs_key else None,
        may_cut=provider.is_chat and not provider.cloud and endpoint.server is not None,
        cache_note=provider.cache_note,
        states_cost=states_cost,
    )
