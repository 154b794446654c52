"""Slack sends each emoji as its :name:, even where it is glued to a word or a time."""

import re
from functools import cache

from emoji_data_python import emoji_data, replace_colons


@cache
def _known() -> re.Pattern[str]:
    """Only real names, so that the ":30:" of "8:30:heart:" is passed over. Links and code are matched to be kept."""
    names = "|".join(re.escape(name) for emoji in emoji_data for name in emoji.short_names)
    between_digits = r"\d:\d+:(?=\d)"
    return re.compile(rf"(<[^<>]*>|`[^`]*`|{between_digits})|:(?:{names}):(?::skin-tone-[2-6]:)?")


def restore(text: str) -> str:
    """A workspace's own emoji have no character, and keep their names."""
    return _known().sub(lambda found: found[1] or replace_colons(found[0]), text) if ":" in text else text
