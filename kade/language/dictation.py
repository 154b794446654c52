"""Punctuation that was said aloud, and that a phone's dictation wrote out as words."""

import re

_SIGNS = {"period": ".", "full stop": ".", "comma": ",", "question mark": "?", "new line": "\n", "next line": "\n"}
_SPOKEN = re.compile(rf"(?<!\S)(\S+) ({'|'.join(_SIGNS)})\b[.,]?(?: |$)", re.IGNORECASE)
_DESCRIBES_IT = re.compile(
    r"an?|the|my|her|this|that|next|last|each|every|first|second|third|fourth|fifth|sixth|\d+(st|nd|rd|th)|oxford"
    r"|grace|trial|notice|probation|waiting|free|pay|billing|time|enrol+ment|rest|study|buy|get|track|log|for|of|about",
    re.IGNORECASE,
)
_NAMED_FOR_IT = re.compile(r"(?:pads|products|pants|underwear|pain|cramps|tracker|drama|is|of|ends|starts|started)\b")


def punctuated(text: str) -> str:
    """Return "call Jo period buy milk" as "call Jo. buy milk". "The grace period" stays, and so does what is quoted."""

    def sign(spoken: re.Match[str]) -> str:
        before, rest = spoken[1], text[spoken.end() :]
        is_a_word = _DESCRIBES_IT.fullmatch(before) or _NAMED_FOR_IT.match(rest) or before.endswith(":")
        return spoken[0] if is_a_word else f"{before}{_SIGNS[spoken[2].lower()]} "

    return text if re.search('["“]', text) or not _SPOKEN.search(text) else _SPOKEN.sub(sign, text).rstrip()
