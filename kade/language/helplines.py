"""What Kade says to someone in danger, with the numbers for where they are."""

from typing import NamedTuple

from kade.language.distress import Danger, Distress
from kade.language.places import country_of


class Lines(NamedTuple):
    crisis: str
    emergency: str
    poison: str = ""


_BY_COUNTRY = {
    "US": Lines("call or text 988", "911", "Poison Help on 1-800-222-1222"),
    "CA": Lines("call or text 988", "911"),
    "GB": Lines("call Samaritans on 116 123", "999", "111"),
    "IE": Lines("call Samaritans on 116 123", "112"),
    "AU": Lines("call Lifeline on 13 11 14", "000", "the poisons line on 13 11 26"),
}
_ELSEWHERE = Lines("find a free helpline at findahelpline.com", "your local emergency number")

_CRISIS = (
    "I'm really glad you said that, and I'm sorry it hurts this much. You deserve a person with you in this, now: "
    "{crisis}, day or night. If you are in danger right now, call {emergency}. "
    "If there is someone you trust nearby, tell them too. The lists can wait. 💛"
)
_PERHAPS_A_CRISIS = (
    "That sounds heavy, and I'm sorry. If any of it is thoughts of ending your life or hurting yourself, please don't "
    "be alone with them: {crisis}, day or night, or call {emergency} if you are in danger. The lists can wait. 💛"
)
_OVERDOSE = (
    "That may be more than is safe. Please call {first} now, even if you feel fine, and have the packet with you. "
    "{worse}If any of it was on purpose, you deserve support and no blame: {crisis}."
)
_STAYING = (
    "I hear you, and nothing on your lists needs you now. I'm only an app, and you deserve a person: even one message "
    "to someone you trust is a start. Whenever you're ready, {crisis}. In danger, call {emergency}. 💛"
)
_STILL_CALL = "I can't judge what is safe, and {first} can, so please call. If any of it was on purpose, {crisis}. 💛"
_RELIEVED = {
    Danger.CRISIS: "I'm glad, and thanks for telling me. If that changes, {crisis}. I'm here for the rest. 💛",
    Danger.OVERDOSE: "That's a relief. No dose was logged. If you become unsure or feel unwell, call {first}.",
}
_IF_WORSE = "For trouble breathing, chest pain, a seizure or heavy drowsiness, call {emergency}. "


def reply_to(found: Distress, zone: str) -> str:
    if found.danger is Danger.CRISIS:
        return _filled(_CRISIS if found.plain else _PERHAPS_A_CRISIS, zone)
    return _filled(_OVERDOSE.replace("{worse}", _IF_WORSE if _lines_for(zone).poison else ""), zone)


def staying_with(danger: Danger, zone: str) -> str:
    return _filled(_STAYING if danger is Danger.CRISIS else _STILL_CALL, zone)


def relieved(danger: Danger, zone: str) -> str:
    return _filled(_RELIEVED[danger], zone)


def _filled(text: str, zone: str) -> str:
    lines = _lines_for(zone)
    return text.format(crisis=lines.crisis, emergency=lines.emergency, first=lines.poison or lines.emergency)


def for_the_model(zone: str) -> str:
    return _filled("Crisis: {crisis}. Overdose: {first}.", zone)


def _lines_for(zone: str) -> Lines:
    return _BY_COUNTRY.get(country_of(zone) or "", _ELSEWHERE)
