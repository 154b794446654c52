"""Saying so when a message could have been a dose report, and nothing was logged."""

from dataclasses import replace

from kade.actions.turn import Turn
from kade.chat import lately, phrases
from kade.chat.handlers import Reply
from kade.domain.core import journal, names
from kade.domain.meds import doses, meds


def names_a_med(turn: Turn) -> bool:
    said = {word for word in names.words(turn.inbound.text) if len(word) > 2}
    return any(names.best(names.terms(med.name)[0], said, str) for med in meds.every(turn.scope))


def added(turn: Turn, reply: Reply, *, doubtful: bool) -> Reply:
    """The reply, with the notice and the dose buttons if the message was `doubtful` and a dose is in play."""
    scope, named = turn.scope, names_a_med(turn)
    logged = lately.touch(journal.of_turn(scope), "dose", "effect")
    open_doses = doses.awaiting(scope) or (doses.lapsed(scope) if named else [])
    asks_about_it = reply.medical and reply.options
    if logged or asks_about_it or not (doubtful and (open_doses or named)):
        return replace(reply, medical=reply.medical or named)
    waiting = doses.listed(scope, open_doses) if open_doses else ""
    said_already = phrases.NO_DOSE_LOGGED.rstrip(".") in reply.text
    notice = ("" if said_already else phrases.NO_DOSE_LOGGED) + (waiting and f" Still open: {waiting}.")
    about = open_doses or reply.about  # A "done" in reply to this must mean the dose, and nothing else with it.
    return replace(reply, text=f"{notice}\n{reply.text}".strip(), about=about, medical=True)
