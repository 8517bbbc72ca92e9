"""What a call costs by the user's --price."""

import math
from collections.abc import Callable
from functools import partial

from alienbench.core.errors import InputError
from alienbench.protocol.messages import Usage

Price = Callable[[Usage], float | None]


def price_at(rates: str) -> Price:
    return partial(_at_rates, *_rates(rates))


def _rates(text: str) -> tuple[float, float, float]:
    try:
        rates = [float(part.strip().removeprefix("$")) for part in text.split(",")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 3) or not all(0 <= rate < math.inf for rate in rates):
        raise InputError(
            "--price takes dollars for a million tokens, as INPUT,OUTPUT or INPUT,OUTPUT,CACHED, "
            f"such as 3,15,0.3; not {text!r}"
        )
    return rates[0], rates[1], rates[2 if len(rates) == 3 else 0]


def _at_rates(fresh: float, output: float, cached: float, usage: Usage) -> float:
    fresh_tokens = usage.input_tokens - usage.cached_tokens
    return (
        fresh * fresh_tokens + cached * usage.cached_tokens + output * usage.output_tokens
    ) / 1e6
