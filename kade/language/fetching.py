"""The items in a report of having fetched them, or in a todo to fetch them."""

from kade.language.listing import items_in
from kade.language.patterns import leading
from kade.language.words import bare, split


def thing_fetched(name: str) -> str | None:
    """The "milk" of "got some milk". None if the words are not such a report."""
    words = split(name)
    size = leading("(got | bought | picked up | grabbed | packed) [some | more]", words)
    return bare(words[size:]) if 0 < size < len(words) else None


def things_to_buy(title: str) -> tuple[str, ...]:
    """The "soap" and "towels" of "buy soap and towels". Empty for any other todo."""
    words = split(title)
    size = leading("(buy | get | pick up | grab) [some | more]", words)
    return items_in(words[size:]) if 0 < size < len(words) else ()


def list_gone_through(message: str) -> str:
    """The list that "got everything" most likely means, where there are several."""
    return "packing" if any(word.key == "packed" for word in split(message)) else "shopping"
