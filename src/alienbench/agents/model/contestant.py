"""The way in to this package. The model library is imported only once a model is asked for."""

from functools import partial

from alienbench.agents.agent import Contestant
from alienbench.agents.model.endpoint import endpoint_for
from alienbench.agents.model.options import ModelOptions
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.protocol.messages import Usage


def model_contestant(
    options: ModelOptions, *, needs_price: bool = False, needs_key: bool = False
) -> Contestant:
    """Calls nothing. Without `needs_key`, a missing key stops a run at its first call instead."""
    endpoint = endpoint_for(options)
    vendor = endpoint.vendor
    try:
        from alienbench.agents.model.agent import ModelAgent
        from alienbench.agents.model.prices import price_for

        price = price_for(options.price, endpoint)
        agent = ModelAgent(endpoint, options, price, needs_price)
        if needs_key and not endpoint.missing_key:
            agent.open()
    except ImportError:
        raise InputError(needs_extra("a language model", "models")) from None
    states_cost = vendor.api == "openrouter"
    if needs_price and not states_cost and price(Usage(input_tokens=1, output_tokens=1)) is None:
        raise InputError(
            f"--max-cost needs a price, and none is known for {options.name}: "
            "give --price INPUT,OUTPUT, in dollars for a million tokens"
        )
    if needs_key and endpoint.missing_key:
        raise InputError(endpoint.missing_key)
    return Contestant(
        options.name,
        lambda world: agent,
        options.settings | ({"server": endpoint.server} if endpoint.server else {}),
        agent.close,
        price,
        remake=partial(model_contestant, options, needs_price=needs_price, needs_key=True),
        may_cut=vendor.is_chat and not vendor.cloud and endpoint.server is not None,
        cache_note=vendor.cache_note,
        states_cost=states_cost,
    )
