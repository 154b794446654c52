"""What a model's id says about it, in Anthropic's spelling or OpenRouter's."""

import re

_DATE = re.compile(r"-\d{8}$")
_GENERATION = re.compile(r"claude-[a-z]+-(\d+)")
_FIRST_TO_THINK = 5


def plain(model: str) -> str:
    """Anthropic's undated name: anthropic/claude-haiku-4.5 and claude-haiku-4-5-20251001 give claude-haiku-4-5."""
    return _DATE.sub("", model.lower().rpartition("/")[2].replace(".", "-"))


def is_claude(model: str) -> bool:
    return plain(model).startswith("claude-")


def thinks_by_default(model: str) -> bool:
    """An alias with no number, such as claude-sonnet-latest, is the newest of its line."""
    generation = _GENERATION.match(plain(model))
    if generation is None:
        return is_claude(model) and plain(model).endswith("-latest")
    return int(generation[1]) >= _FIRST_TO_THINK


def on_openrouter(model: str) -> str:
    """OpenRouter names the maker, writes versions with a dot, and has no dated ids."""
    if "/" in model or not is_claude(model):
        return model
    return "anthropic/" + re.sub(r"-(\d+)-(\d+)$", r"-\1.\2", plain(model))
