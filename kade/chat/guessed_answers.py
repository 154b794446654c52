"""Replies that store nothing: answers from what Kade holds, and a kind word."""

from collections.abc import Iterator
from dataclasses import replace

from kade.actions.asking import option
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.events import looking
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.lately import Named
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import events
from kade.domain.meds import meds
from kade.domain.notes import notes
from kade.domain.outbox import inbox
from kade.domain.people import quiet
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.domain.views import search, what_now
from kade.domain.views.sections import section
from kade.language.intents.common import DidITake, Done, Snooze
from kade.language.intents.events import WhatNow
from kade.language.loose.intents import AskAboutDosing, LookUp, MakeItA, ReadAs, Respond, Untimed
from kade.language.loose.kinds import Kind
from kade.meaning.nearest import CLOSE, nearest
from kade.models.bookmarks import Listing, Topic
from kade.models.choices import Kind as RowKind
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo
from kade.models.users import Option

_CLOSEST = "I found no exact match. The closest I have:"
_NO_ADVICE = "I can't advise on doses, so please ask your prescriber or pharmacist."
_UNTIMED = "I set no reminder, because I couldn't tell when. What time shall I bring it up?"
_AGAIN_LATER = "Heard. “{text}” is still open. Shall I bring it back in a bit?"
_IS_IT_DONE = "“{text}” is still open. Shall I tick it off?"
_HEARD = "Heard. I saved nothing."
_RESPONSES = {
    Kind.STUCK: "That's a lot to carry, and it isn't a flaw in you. You don't have to face all of it.",
    Kind.LOW: "That sounds hard, and I'm sorry. Go gently on yourself. The lists can wait. 💛",
    Kind.TIRED: "Running on empty is hard. Rest counts, and I'll hold the list for you. 💛",
    Kind.GLAD: "Love that. Take a second to enjoy it. 🎉",
    Kind.SYMPTOM: "That sounds rough, so go gently. If it worries you or keeps up, ask your prescriber or pharmacist.",
    Kind.HELLO: "Hi! I'm here. What's on your mind?",
    Kind.THANKS: "Any time. 💛",
    Kind.BYE: "Take care. I'll keep track of things. 👋",
    Kind.STARTING: "Good going. Starting is the hard part. 💪",
    Kind.WISH: "Good aim, and I can nudge you. Pick a time, like “add habit stretch at 9pm daily”.",
    Kind.ASIDE: "Heard. I'm here when you need me.",
    Kind.UNCLEAR: "I didn't follow that, so I've changed nothing.",
    Kind.DONE: "Okay! I had nothing open like that, so nothing is ticked off.",
    Kind.LATER: "No rush. I've changed nothing.",
    Kind.REMOVE: "I couldn't find that, so I've changed nothing.",
    Kind.WORLD: "That's beyond me: I know your todos, plans, meds and notes, and it isn't in those.",
    Kind.LOOKUP: "I have nothing about that in your todos, events, reminders or notes.",
    Kind.TASK: "Gladly. What about, and when? Try “remind me at 3pm to call the dentist”.",
    Kind.ALARM: "For when? Try “timer for 10 minutes” or “wake me at 7”.",
    Kind.TOOK: "No dose was logged, because I couldn't match that to one of your meds. Say “took” and its name.",
    Kind.MED_CHANGE: (
        "I changed no med, because I want to get it exactly right. Can you say it like "
        "“add med Lexapro 10mg at 8am daily”, “change Lexapro to 20mg” or “pause Lexapro until Monday”?"
    ),
}
_AGAIN = {
    _RESPONSES[Kind.STUCK]: "Okay. One small bit is enough for now.",
    _RESPONSES[Kind.LOW]: "I hear you. It's okay to feel that, and telling someone you trust can help. 💛",
    _RESPONSES[Kind.ASIDE]: "Got it.",
}
_MOST_COMPARED = 200
_SHOWN = 3


@handles
def respond(turn: Turn, intent: Respond) -> Reply:
    scope = turn.scope
    reply = Reply(_in_other_words(scope, _RESPONSES[intent.kind]))
    if intent.kind is Kind.STUCK and not quiet.standing_hours_end(scope) and what_now.suggest(scope, None, 0).thing:
        step = handle(turn, WhatNow())
        return replace(step, text=f"{reply.text}\n{step.text}")
    if intent.kind in (Kind.ASIDE, Kind.UNCLEAR, Kind.DONE, Kind.GLAD) and (offer := _of_the_prompt(turn, intent)):
        return offer
    if intent.kind is Kind.TASK:
        return replace(reply, incomplete=ReadAs(kind=RowKind.REMINDER))
    if not intent.keepable or intent.kind is Kind.ALARM:
        return reply
    said = _HEARD if intent.kind is Kind.ASIDE else reply.text
    return Reply(f"{said}\n{phrases.KEEP_IT}", [*_ways_to_keep(intent.keepable), option(("no", "ok", "yes"))])


def _in_other_words(scope: Scope, text: str) -> str:
    """The same comfort twice running sounds like a machine."""
    earlier = [inbox.reply_to(scope, row) for row in inbox.recent(scope, 2)] if text in _AGAIN else []
    return _AGAIN[text] if any(reply and text in reply.text for reply in earlier) else text


def _ways_to_keep(text: str) -> list[Option]:
    return [option(kind, ReadAs(kind=kind, text=text)) for kind in (RowKind.TODO, RowKind.NOTE) if text]


def _of_the_prompt(turn: Turn, intent: Respond) -> Reply | None:
    """A remark just after a prompt is about it. "Jen did it" sounds done, and "no answer" does not."""
    match lately.pointed_at(turn):
        case [Reminder() | Habit() as row] if row.open_for and not row.snoozed_until:
            sounds_done = intent.kind in (Kind.DONE, Kind.GLAD)
            question, yes = (_IS_IT_DONE, Done()) if sounds_done else (_AGAIN_LATER, Snooze())
            text = question.format(text=describe.shortened(finding.name_of(row)))
            options = [option("yes", finding.aimed(yes, row)), option("no"), *_ways_to_keep(intent.keepable)]
            return Reply(f"{text}\n{phrases.KEEP_IT}" if intent.keepable else text, options, about=[row])
    return None


@handles
def untimed(turn: Turn, intent: Untimed) -> Reply:
    todos = [row for row in lately.last_changed(turn.scope) if isinstance(row, Todo)]
    return Reply(_UNTIMED, incomplete=finding.aimed(MakeItA(into=RowKind.REMINDER), *todos) if todos else None)


@handles
def ask_about_dosing(turn: Turn, intent: AskAboutDosing) -> Reply:
    log = handle(turn, DidITake(name=intent.name)) if meds.active(turn.scope) else Reply()
    return replace(log, text=f"{log.text}\n{_NO_ADVICE}".strip(), medical=True)


@handles
def look_up(turn: Turn, intent: LookUp) -> Reply:
    scope, query = turn.scope, " ".join(intent.terms)[: search.MAX_QUERY]
    if search.everything(scope, query):
        return looking.listed(scope, Listing(topic=Topic.SEARCH, query=query))
    if found := notes.by_meaning(scope, intent.question, _SHOWN, closely=not intent.loosely):
        return Reply(section("The closest in your notes", (notes.line(scope, note) for note in found)))
    for near in _nearly(scope, intent) if intent.loosely else ():
        if search.everything(scope, near):
            return Reply(f"{_CLOSEST}\n{looking.listed(scope, Listing(topic=Topic.SEARCH, query=near)).text}")
    raise Unread


def _nearly(scope: Scope, intent: LookUp) -> Iterator[str]:
    """Other things to search for: the title nearest in meaning, and then each term alone, the longest first."""
    rows: list[Named] = [*events.candidates(scope), *reminders.live(scope), *todo_lists.top(scope, 100)]
    titles = [finding.name_of(row)[: search.MAX_QUERY] for row in rows[:_MOST_COMPARED]]
    yield from (titles[at] for at in nearest(" ".join(intent.terms), titles, 1, CLOSE))
    terms = sorted((term[: search.MAX_QUERY] for term in intent.terms if len(term) > 2), key=len, reverse=True)
    yield from terms[:4] if intent.terms[1:] else ()
