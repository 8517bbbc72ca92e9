"""What a call costs: by the user's --price, or else by the list that genai-prices ships."""

from functools import partial

import genai_prices

from alienbench.agents.model.endpoint import Endpoint
from alienbench.agents.rates import Price, price_at
from alienbench.protocol.messages import Usage


def price_for(given: str | None, endpoint: Endpoint) -> Price:
    if given is not None:
        return price_at(given)
    return partial(_listed, endpoint.provider.price_list, endpoint.model)


def _listed(price_list: str | None, model: str, usage: Usage) -> float | None:
    if price_list is None:
        return None
    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
    )
    try:
        return float(genai_prices.calc_price(tokens, model, provider_id=price_list).total_price)
    except (LookupError, ValueError):
        return None
