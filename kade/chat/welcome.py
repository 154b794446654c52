"""The first conversation: a few questions, each of which can be skipped, and then a real reminder."""

from datetime import timedelta

from kade.actions.asking import option
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder
from kade.actions.turn import Turn
from kade.chat.handlers import Reply, handles
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.people import spend
from kade.language.event_intents import Subscribe
from kade.language.intents import AddMed, Intent, SetPreferences
from kade.language.reader import read
from kade.language.rules import welcome as answers
from kade.language.rules.welcome import Topic, Welcome
from kade.models.journal import Change

_QUESTIONS = {
    Topic.MEDS: "Hi, I'm Kade. I remember things so that you don't have to. Five quick questions; say “skip” to any, "
    "or “stop”.\nDo you take any meds? Tell me one, like “Vyvanse 30 mg at 8am”.",
    Topic.MORE_MEDS: "Any other med? If that's all, say “no”.",
    Topic.DAY: "When does your day start and end? Like “7am to 11pm”. Outside it I send only what you set a time for.",
    Topic.BRIEFING: "Want a short briefing each morning at {morning}? Say yes, no, or another time.",
    Topic.CALENDAR: "Keep a calendar? Paste its private address (“secret iCal address” in Google's settings), and "
    "I'll warn you before events. Or say “skip”.",
    Topic.OLD_LIST: "Have an old todo list? Drop its export here or in Todos, any time. Ready to try a reminder?",
}
_WHEN = "When do you take {med}? Like “8am”, “8am and 1pm” or “as needed”."
_TRIAL = "try out Kade"
_ENDING = (
    "That comes in a minute. Press Done on it, on your phone if you can, and you're set. From here, just talk to me."
)
_A_KEY = (
    "I work with no model key. With one (`kade setup`) I follow looser talk and break tasks down for you: "
    "typically a dollar or two a month, and never over {budget}."
)
_ORDER = (Topic.MEDS, Topic.DAY, Topic.BRIEFING, Topic.CALENDAR, Topic.OLD_LIST, Topic.TRIAL)
_SKIP = ("skip", "no", "next", "none", "later", "not now", "thats all", "thats it", "no more", "done")


def is_new(scope: Scope) -> bool:
    return scope.first(scope.select(Change)) is None


def _after(topic: Topic) -> Welcome:
    asked = Topic.MEDS if topic is Topic.MORE_MEDS else topic
    return Welcome(topic=_ORDER[_ORDER.index(asked) + 1])


@handles
def ask(turn: Turn, intent: Welcome) -> Reply:
    if intent.topic is Topic.TRIAL:
        return _end(turn)
    morning, following = turn.scope.preferences.quiet_hours_end, _after(intent.topic)
    options = [option(_SKIP, following), option(("stop", "nevermind", "enough"))]
    if intent.topic is Topic.BRIEFING:
        options.append(option("yes", SetPreferences(values={"briefing_time": morning}), following))
    else:
        options.append(option(("yes", "ready"), following if intent.topic is Topic.OLD_LIST else intent))
    text = (
        _WHEN.format(med=intent.med) if intent.med else _QUESTIONS[intent.topic].format(morning=describe.wall(morning))
    )
    return Reply(text, options, incomplete=intent, medical=bool(intent.med))


def _end(turn: Turn) -> Reply:
    perform(turn, AddReminder(text=_TRIAL, at=turn.scope.now + timedelta(minutes=1)))
    if turn.has_model:
        return Reply(_ENDING)
    budget = spend.dollars(spend.budget(turn.scope, turn.default_budget)).removesuffix(".00")
    return Reply(f"{_ENDING}\n{_A_KEY.format(budget=budget)}")


def answered(scope: Scope, question: Welcome, text: str) -> list[Intent]:
    """What an answer in the user's own words asks for, and then the next question. Empty if it is no answer."""
    said = read(text, scope.clock)
    match question.topic:
        case Topic.MEDS | Topic.MORE_MEDS:
            return _med(scope, question, text, said)
        case Topic.DAY if said is None:
            said = answers.waking_hours(text)
        case Topic.BRIEFING if said is None:
            said = answers.briefing(text)
    is_an_answer = isinstance(said, Subscribe if question.topic is Topic.CALENDAR else SetPreferences)
    return [said, _after(question.topic)] if said and is_an_answer else []


def _med(scope: Scope, question: Welcome, text: str, said: Intent | None) -> list[Intent]:
    if said and not isinstance(said, AddMed):
        return []
    readings = [
        said,
        *(read(f"add med {question.med} {joint} {answers.bare(text)}", scope.clock) for joint in ("", "at")),
    ]
    meds = [one for one in readings if isinstance(one, AddMed)]
    if timed := next((one for one in meds if one.is_timed), None):
        return [timed.but(sure=True), Welcome(topic=Topic.MORE_MEDS)]
    if meds and not question.med and answers.is_a_med_name(meds[0]):
        return [question.but(med=f"{meds[0].name} {meds[0].amount}".strip())]
    return []
