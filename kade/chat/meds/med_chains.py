"""From "5 hours after the Vyvanse, not after 3pm" to a med's times."""

from datetime import time

from kade.actions.asking import Ask, numbered, option
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, Unread
from kade.chat.reminders import said_times
from kade.domain.core import names
from kade.domain.meds import meds, settling
from kade.language.intents.common import AddMed, Chain, EditMed
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import readings
from kade.models.schedule import DoseTime, Follows

_NO_LEADER = "I don't have a med called “{name}” to time it from. Add that one first."


def new_time(turn: Turn, intent: AddMed | EditMed, chain: Chain, previous: time | None) -> DoseTime:
    """A dose that follows another med's, or else the same med's dose at `previous`."""
    follows = _follows(turn, intent, chain)
    at = settling.usual_time(turn.scope, follows, previous)
    return cut_off(DoseTime(at=at, follows=follows), intent.not_after)


def applied(turn: Turn, intent: EditMed, one: DoseTime) -> DoseTime:
    if intent.follows:
        one = one.but(follows=_follows(turn, intent, intent.follows))
    return one.but(not_after=None) if intent.no_cut_off else cut_off(one, intent.not_after)


def cut_off(one: DoseTime, said: SaidTime | None) -> DoseTime:
    """A cut-off with no am or pm is the reading nearest the dose, or for a set time the first after it."""
    if said is None:
        return one
    later = [at for at in readings(said) if at >= one.at]
    return one.but(not_after=later[0] if later and not one.follows else said_times.nearest(said, one.at))


def _follows(turn: Turn, intent: AddMed | EditMed, chain: Chain) -> Follows:
    if chain.med_id or not chain.name:
        return Follows(med_id=chain.med_id, hours=chain.hours)
    leaders = names.best(chain.name, meds.active(turn.scope), finding.name_of)
    if not leaders:
        raise Unread(Reply(_NO_LEADER.format(name=chain.name), medical=True))
    if len(leaders) > 1:
        options = [option(med.name, intent.but(follows=chain.but(med_id=med.id))) for med in leaders]
        raise Ask(numbered(phrases.WHICH, options), *options, medical=True)
    return Follows(med_id=leaders[0].id, hours=chain.hours)
