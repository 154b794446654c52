"""A habit's aim, as in "3 times a week"."""

import re

from kade.language.words import Words

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven")
_AIM = re.compile(
    rf"(?:at least )?(?:(twice)|([1-7]|{'|'.join(_COUNTS)}) ?(?:times|days|x))"
    r"(?: a | per | each | every | ?/ ?| )(?:week|wk|weekly)"
)
_LONGEST = 7


def without_weekly_aim(words: Words) -> tuple[Words, int | None]:
    """The other words, and the aim if there is one."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
            if said := _AIM.fullmatch(" ".join(word.text.lower() for word in words[start:end])):
                count = "two" if said[1] else said[2]
                return words[:start] + words[end:], int(count) if count.isdecimal() else _COUNTS.index(count) + 1
    return words, None
