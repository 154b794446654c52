"""Finds the parts of a message that only look like times: quoted words, and quantities."""

import re
from collections.abc import Iterator

_QUOTED = re.compile(
    r"""(?<![^\s:(])(?: ["“][^\s"“”][^"“”\n]*["”] | ['‘][^\s'‘’](?:[^'‘’\n]|(?<=\w)['’](?=\w))*['’](?!\w) )""",
    re.VERBOSE,
)
_NO_CLOCK = r"(?![:./]?\d|\ ?(?:[ap]\.?m\b|[ap]\b|o.?clock))"
_STREET = "st|street|ave|avenue|rd|road|blvd|boulevard|lane|ln"
_QUANTITY = re.compile(
    rf"""
      (?<=[$€£])\d[\d.,]*
    | (?<![\d.:])\d[\d.]*(?=\ ?(?:[%°€]|(?:degrees?|percent|dollars|bucks|euros?|psi|mph)\b)|[fc]\b)
    | (?<=\bat\ )\d{{2,5}}(?=(?:\ (?!(?:to|on|at|in|the|am|pm)\b)[a-z]+){{1,2}}\ (?:{_STREET})\b)
    | \b(?:one|1)[-\ ]on[-\ ](?:one|1)\b
    | (?<=day\ )week(?=\ \d\d?{_NO_CLOCK})  # "Friday week 3" is in a term's third week, not a week on Friday.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HEATING = re.compile(
    r"\b(?:oven|preheat|bake|roast|broil|grill|fryer|fry|cook|smoker|heat|heater|heating|thermostat|temp|ac)\b",
    re.IGNORECASE,
)
_TRADING = re.compile(r"\b(?:sell|bid|priced?|stock|shares)\b", re.IGNORECASE)
_SETTING = re.compile(rf"(?<=\bat\ )\d{{2,3}}{_NO_CLOCK}", re.IGNORECASE | re.VERBOSE)


def literal_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each quoted phrase or quantity starts and ends. Quotes around a whole message do not count."""
    yield from (found.span() for found in _QUOTED.finditer(text) if found[0] != text.strip(" .\n"))
    yield from (found.span() for found in _QUANTITY.finditer(text))
    if heating := _HEATING.search(text):
        yield from (found.span() for found in _SETTING.finditer(text, heating.end()) if _is_temperature(int(found[0])))
    if trading := _TRADING.search(text):
        yield from (found.span() for found in _SETTING.finditer(text, trading.end()) if int(found[0]) > 24)


def _is_temperature(number: int) -> bool:
    """Ovens go in steps of 25 °F or 10 °C, so "the oven at 425" is a heat and "the oven at 530" a time."""
    return number > 24 and (number < 100 or number % 25 == 0 or (number <= 250 and number % 10 == 0))
