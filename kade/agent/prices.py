"""What a model call costs. Where that is uncertain the figure errs high, so that the budget holds."""

from typing import NamedTuple

from kade.agent import model_ids
from kade.agent.wire import Usage


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    output: float
    long_prompt_factor: float = 1


PRICES = {
    "claude-fable-5": Price(10, 50),
    "claude-fable-5-1": Price(10, 50),
    "claude-fable-5-2": Price(10, 50),
    "claude-haiku-4-5": Price(1, 5),
    "claude-haiku-5-5": Price(0.10, 0.50, long_prompt_factor=5),
    "claude-opus-5": Price(5, 25),
    "claude-opus-5-6": Price(4, 20),
    "claude-sonnet-4-6": Price(3, 15),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-5-5": Price(2, 10),
    "claude-sonnet-5-6": Price(2, 10),
}
DEAREST = max(PRICES.values())
CACHE_WRITE = 1.25
_CACHE_WRITE_FOR_AN_HOUR = 2
CACHE_READ = 0.1
_LONG_PROMPT = 100_000


def price_of(model: str, configured: str | None = None) -> Price | None:
    """`configured` is "IN/OUT", and serves for models that are not listed."""
    if listed := PRICES.get(model_ids.plain(model)):
        return listed
    return Price(*map(float, configured.split("/"))) if configured else None


def reported(usage: Usage) -> float | None:
    """The whole charge, if the service gave it.

    With a provider's key of the user's own ("BYOK"), OpenRouter's `cost` is only its fee.
    """
    if usage.cost is None or usage.is_byok is None:
        return None
    if not usage.is_byok:
        return usage.cost
    upstream = usage.cost_details and usage.cost_details.upstream_inference_cost
    return usage.cost + upstream if upstream else None


def cost(usage: Usage, price: Price | None) -> float:
    """A model with no known price is charged as the dearest known one."""
    if (charged := reported(usage)) is not None:
        return charged
    by_tokens, fee = _by_tokens(usage, price or DEAREST), usage.cost or 0
    return by_tokens + fee if usage.is_byok else max(by_tokens, fee)


def _by_tokens(usage: Usage, price: Price) -> float:
    fresh = usage.input_tokens or 0
    written = usage.cache_creation_input_tokens or 0
    cached = usage.cache_read_input_tokens or 0
    for_an_hour = min(written, usage.cache_creation.ephemeral_1h_input_tokens if usage.cache_creation else 0)
    writing = (written - for_an_hour) * CACHE_WRITE + for_an_hour * _CACHE_WRITE_FOR_AN_HOUR
    weighed = fresh + writing + cached * CACHE_READ
    factor = price.long_prompt_factor if fresh + written + cached > _LONG_PROMPT else 1
    return factor * (weighed * price.input + (usage.output_tokens or 0) * price.output) / 1e6
