"""What a model call costs."""

import re
from typing import NamedTuple

from kade.agent.wire import Usage


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    output: float


PRICES = {
    "claude-haiku-4-5": Price(1, 5),
    "claude-haiku-5-5": Price(0.10, 0.50),
    "claude-opus-5-6": Price(4, 20),
    "claude-sonnet-4-6": Price(3, 15),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-5-5": Price(2, 10),
    "claude-sonnet-5-6": Price(2, 10),
}
_CACHE_WRITE = 1.25
_CACHE_READ = 0.1


def price_of(model: str, configured: str | None = None) -> Price | None:
    """`configured` is "IN/OUT", and serves for models that are not listed."""
    name = re.sub(r"-\d{8}$", "", model.rpartition("/")[2].replace(".", "-"))
    return PRICES.get(name) or (Price(*map(float, configured.split("/"))) if configured else None)


def cost(usage: Usage, price: Price | None) -> float:
    """An unknown model is charged as the dearest known one, so that the budget still protects."""
    if usage.cost is not None:
        return usage.cost
    price = price or max(PRICES.values())
    read = (
        (usage.input_tokens or 0)
        + (usage.cache_creation_input_tokens or 0) * _CACHE_WRITE
        + (usage.cache_read_input_tokens or 0) * _CACHE_READ
    )
    return (read * price.input + (usage.output_tokens or 0) * price.output) / 1e6
