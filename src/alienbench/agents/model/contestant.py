"""The way in to this package. The model library is imported only once a model is asked for."""

from dataclasses import replace
from functools import partial

from alienbench.agents.agent import Contestant
from alienbench.agents.model.endpoint import endpoint_for
from alienbench.agents.model.options import DEFAULT_MAX_TOKENS, ModelOptions
from alienbench.core.errors import InputError
from alienbench.core.extras import needs_extra
from alienbench.protocol.messages import Usage


def model_contestant(
    options: ModelOptions, *, needs_price: bool = False, needs_key: bool = False
) -> Contestant:
    """Calls nothing. Without `needs_key`, a missing key stops a run at its first call instead."""
    endpoint = endpoint_for(options)
    try:
        from alienbench.agents.model.agent import ModelAgent
        from alienbench.agents.model.prices import price_for

        price = price_for(options.price, endpoint)
        capped = replace(options, max_tokens=options.max_tokens or DEFAULT_MAX_TOKENS)
        agent = ModelAgent(endpoint, capped, price, needs_price)
    except ImportError:
        raise InputError(needs_extra("a language model", "models")) from None
    except InputError:
        raise
    except Exception as error:  # each SDK has errors of its own, as has a bad proxy setting
        cause = endpoint.redactor.message(str(error))
        raise InputError(f"{options.name} cannot be set up: {cause}") from None
    if needs_price and price(Usage(input_tokens=1, output_tokens=1)) is None:
        raise InputError(
            f"--max-cost needs a price, and none is known for {options.name}: "
            "give --price INPUT,OUTPUT, in dollars for a million tokens"
        )
    if needs_key and endpoint.missing_key:
        raise InputError(endpoint.missing_key)
    remake = partial(model_contestant, options, needs_price=needs_price, needs_key=True)
    settings = options.settings | ({"server": endpoint.server} if endpoint.server else {})
    return Contestant(options.name, lambda world: agent, settings, agent.close, price, remake)
