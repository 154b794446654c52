"""The item in a report of having fetched it."""

from kade.language.patterns import leading
from kade.language.words import bare, split


def thing_fetched(name: str) -> str | None:
    """The "milk" of "got some milk". None if the words are not such a report."""
    words = split(name)
    size = leading("(got | bought | picked up | grabbed | packed) [some | more]", words)
    return bare(words[size:]) if 0 < size < len(words) else None
