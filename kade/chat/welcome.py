"""The first conversation: a few questions, each of which can be skipped, and then a real reminder."""

from datetime import timedelta

from kade.actions.asking import option
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder
from kade.actions.turn import Turn
from kade.chat.handlers import Reply, handles
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.outbox import inbox
from kade.domain.people import spend
from kade.language.health import new_meds
from kade.language.health.pieces import Known, Piece
from kade.language.intents.common import About, AddMed, Intent, SetPreferences, SmallTalk
from kade.language.intents.events import Subscribe
from kade.language.loose import parts
from kade.language.loose.intents import ReadAs
from kade.language.reader import read
from kade.language.rules import welcome as answers
from kade.language.rules.welcome import AskWhat, Topic, Welcome
from kade.language.words import split
from kade.models.choices import Kind
from kade.models.journal import Change

HELLO = "Hi, I'm Kade. I remember things so that you don't have to. Five quick questions; say “skip” to any, or “stop”."
WHY = "I keep your meds, todos and plans, and remind you of them. I ask only so that I can, and “skip” is fine."
MISSED = "Sorry, I didn't catch that, so I saved nothing. “Skip” is fine too."
_WHAT = {Kind.TODO: "Sure. What needs doing?", Kind.NOTE: "Sure. What shall I note?"}
_QUESTIONS = {
    Topic.MEDS: "Do you take any meds? Tell me one, like “Vyvanse 30 mg at 8am”.",
    Topic.ONE_MED: "Which med, and when? Like “Vyvanse 30 mg at 8am”.",
    Topic.MORE_MEDS: "Any other med? If that's all, say “no”.",
    Topic.DAY: "When does your day start and end? Like “7am to 11pm”. Outside it I send only what you set a time for.",
    Topic.BRIEFING: "Want a short briefing each morning at {morning}? Say yes, no, or another time.",
    Topic.CALENDAR: "Keep a calendar? Paste its private address (“secret iCal address” in Google's settings), and "
    "I'll warn you before events. Or say “skip”.",
    Topic.OLD_LIST: "Have an old todo list? Drop its export here or in Todos, any time. Ready to try a reminder?",
}
_WHEN = "When do you take {med}? Like “8am”, “8am and 1pm” or “as needed”."
_STOPPED = "Okay, no more questions. What has a receipt is saved, and “set me up” starts them again."
_WHAT_TIME = "At what time in the {part} do you take {med}?"
_TRIAL = "try out Kade"
_ENDING = (
    "That comes in a minute. Press Done on it, on your phone if you can, and you're set. From here, just talk to me."
)
_A_KEY = (
    "I work with no model key. With one (`kade setup`) I follow looser talk and break tasks down for you: "
    "typically a dollar or two a month, and never over {budget}."
)
_ORDER = (Topic.MEDS, Topic.DAY, Topic.BRIEFING, Topic.CALENDAR, Topic.OLD_LIST, Topic.TRIAL)
_OF_MEDS = (Topic.MEDS, Topic.MORE_MEDS, Topic.ONE_MED)
_SKIP = ("skip", "no", "next", "none", "later", "not now", "thats all", "thats it", "no more", "done")


def is_new(scope: Scope) -> bool:
    return scope.first(scope.select(Change)) is None


def is_first_message(scope: Scope) -> bool:
    return is_new(scope) and len(inbox.recent(scope, 2)) < 2


def _after(topic: Topic) -> Welcome:
    asked = Topic.MEDS if topic is Topic.MORE_MEDS else topic
    return Welcome(topic=_ORDER[_ORDER.index(asked) + 1])


@handles
def ask(turn: Turn, intent: Welcome) -> Reply:
    if intent.topic is Topic.TRIAL:
        return _end(turn)
    if intent.topic is Topic.STOPPED:
        return Reply(_STOPPED)
    if intent.topic is Topic.ONE_MED:
        return Reply(
            _question(turn.scope, intent), [option(("no", "nevermind"))], incomplete=intent, medical=bool(intent.med)
        )
    morning, following = turn.scope.preferences.quiet_hours_end, _after(intent.topic)
    declined = Welcome(topic=Topic.STOPPED) if intent.topic is Topic.OLD_LIST else following
    options = [option(_SKIP, declined), option(("stop", "nevermind", "enough"), Welcome(topic=Topic.STOPPED))]
    affirmed = intent.but(affirmed=True, again=False, missed=False)
    if intent.topic is Topic.BRIEFING:
        options.append(option("yes", SetPreferences(values={"briefing_time": morning}), following))
    else:
        options.append(option(("yes", "ready"), following if intent.topic is Topic.OLD_LIST else affirmed))
    return Reply(_question(turn.scope, intent), options, incomplete=intent, medical=bool(intent.med))


def _question(scope: Scope, intent: Welcome) -> str:
    morning = describe.wall(scope.preferences.quiet_hours_end)
    text = _template(intent).format(med=intent.med, part=intent.part_of_day, morning=morning)
    return f"{_opening(intent)}\n{text}".strip()


def _opening(intent: Welcome) -> str:
    if intent.again:
        return WHY
    if intent.missed:
        return MISSED
    return HELLO if intent == Welcome() else ""


def _template(intent: Welcome) -> str:
    if intent.part_of_day:
        return _WHAT_TIME
    if intent.med:
        return _WHEN
    has_said_yes_to_meds = intent.affirmed and intent.topic in (Topic.MEDS, Topic.MORE_MEDS)
    return _QUESTIONS[Topic.ONE_MED if has_said_yes_to_meds else intent.topic]


@handles
def ask_what(turn: Turn, intent: AskWhat) -> Reply:
    return Reply(_WHAT[intent.kind], incomplete=ReadAs(kind=intent.kind))


def _end(turn: Turn) -> Reply:
    perform(turn, AddReminder(text=_TRIAL, at=turn.scope.now + timedelta(minutes=1)))
    if turn.has_model:
        return Reply(_ENDING)
    budget = spend.dollars(spend.budget(turn.scope, turn.default_budget)).removesuffix(".00")
    return Reply(f"{_ENDING}\n{_A_KEY.format(budget=budget)}")


def answered(scope: Scope, question: Welcome, text: str) -> list[Intent]:
    """What an answer in the user's own words asks for, and then the next question. Empty if it is no answer."""
    afresh = question.but(again=False, missed=False, affirmed=False)
    if answers.is_beside_the_point(text):
        return [afresh.but(again=True)]
    said = read(text, scope.clock)
    if found := _understood(scope, afresh, text, said):
        return found
    if answers.skips_it(text) and question.topic not in (Topic.ONE_MED, Topic.OLD_LIST):
        return [_after(question.topic)]
    if answers.puts_it_off(text):
        return [Welcome(topic=Topic.STOPPED)]
    if question.topic is Topic.ONE_MED or _is_something_else(scope, text, said):
        return []
    if question.topic in _OF_MEDS and (question.med or not answers.declines(text)):
        return [afresh.but(missed=True, affirmed=True)]  # A med is worth asking about until it is skipped.
    if question.topic is Topic.OLD_LIST:
        return _last_answer(text)
    moves_on = question.missed or answers.declines(text)
    return [_after(question.topic) if moves_on else afresh.but(missed=True)]


def _last_answer(text: str) -> list[Intent]:
    """Anything longer than a yes or a no is read as an ordinary message, so that nothing in it is lost."""
    if not answers.is_brief(text):
        return []
    return [Welcome(topic=Topic.TRIAL if answers.agrees(text) else Topic.STOPPED)]


def _understood(scope: Scope, question: Welcome, text: str, said: Intent | None) -> list[Intent]:
    if question.topic in _OF_MEDS:
        return _meds(scope, question, text, said)
    if question.topic is Topic.DAY and not _is_a_new_request(said):
        said = answers.waking_hours(text)
    if question.topic is Topic.BRIEFING and (answers.sets_it(text) or not _is_something_else(scope, text, said)):
        said = answers.briefing(text)
    is_an_answer = isinstance(said, Subscribe if question.topic is Topic.CALENDAR else SetPreferences)
    return [said, _after(question.topic)] if said and is_an_answer else []


def _is_something_else(scope: Scope, text: str, said: Intent | None) -> bool:
    return _is_a_new_request(said) or parts.is_about_something_else(text, scope.clock)


def _is_a_new_request(said: Intent | None) -> bool:
    """Small talk is none, and nor is "make it 8:30", which names nothing."""
    names_nothing = isinstance(said, About) and (said.guessed or not said.name)
    return not (said is None or names_nothing or isinstance(said, SmallTalk))


def _meds(scope: Scope, question: Welcome, text: str, said: Intent | None) -> list[Intent]:
    first, *others = answers.each_med(text)
    if said and not (isinstance(said, AddMed) or (question.med and not _is_a_new_request(said))):
        return []
    if question.med and answers.is_known_med(first):  # The one being asked about waits its turn, if it is a med.
        if answers.is_known_med(question.med) or " " in question.med:
            others.append(question.med)
        question = question.but(med="", part_of_day="")
    return _med(scope, question.but(other_meds=(*question.other_meds, *others)), first, None if others else said)


def _loosely_told(scope: Scope, question: Welcome, text: str) -> list[Intent]:
    """Meds in words that the exact rules cannot read. Those whose times are not sure are asked about in turn."""
    told = new_meds.told(Piece(split(answers.without_lead_in(text)), scope.clock, Known()))
    meds = [(one.intent, one.sure and one.intent.is_timed) for one in told if isinstance(one.intent, AddMed)]
    untimed = [f"{med.name} {med.amount}".strip() for med, is_timed in meds if not is_timed]
    timed = [med for med, is_timed in meds if is_timed]
    if untimed:
        return [*timed, question.but(med=untimed[0], other_meds=(*untimed[1:], *question.other_meds))]
    return [*timed, *_next_med(scope, question)] if timed else []


def _med(scope: Scope, question: Welcome, text: str, said: Intent | None = None) -> list[Intent]:
    meds = _read_as_meds(scope, question, text, said)
    if timed := next((one for one in meds if one.is_timed), None):
        return [timed.but(sure=True), *_next_med(scope, question)]
    if question.med and (part := answers.part_of_day(text)):
        return [question.but(part_of_day=part)]
    if not question.med and (found := _named_only(question, text, meds) or _loosely_told(scope, question, text)):
        return found
    return [question.but(med=text.partition(" ")[0])] if answers.is_known_med(text) else []


def _read_as_meds(scope: Scope, question: Welcome, text: str, said: Intent | None) -> list[AddMed]:
    """Each way that the exact rules read the answer, once "add med" is put before it."""
    schedules = [f"{text} in the {question.part_of_day}", text] if question.part_of_day else [text]
    asked = [f"add med {question.med} {joint} {when}" for when in schedules for joint in ("", "at")]
    meds = [one for one in (said, *(read(each, scope.clock) for each in asked)) if isinstance(one, AddMed)]
    if not question.med:
        return meds
    # The 8 of "8 and noon" is no part of its name.
    return [one for one in meds if one is said or set(one.name.split()) <= set(question.med.split())]


def _named_only(question: Welcome, text: str, meds: list[AddMed]) -> list[Intent]:
    if not (meds and answers.is_a_med_name(meds[0])) or answers.declines(text):
        return []
    return [question.but(med=f"{meds[0].name} {meds[0].amount}".strip(), part_of_day=answers.part_of_day(text))]


def _next_med(scope: Scope, question: Welcome) -> list[Intent]:
    alone = question.topic is Topic.ONE_MED
    following = Welcome(topic=Topic.ONE_MED if alone else Topic.MORE_MEDS, other_meds=question.other_meds[1:])
    if question.other_meds:
        return _med(scope, following, question.other_meds[0])
    return [] if alone else [following]
