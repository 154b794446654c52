"""Answers to what a newcomer asks about Kade itself."""

from sqlmodel import col

from kade.actions.turn import Turn
from kade.chat import lately
from kade.chat.handlers import Reply, handles
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.views.sections import section
from kade.language.rules.about_kade import Explain, Matter
from kade.models.choices import MessageKind
from kade.models.messages import Message

_SENT_SHOWN = 3
_NOTHING_SENT = "I have sent you nothing but replies."
_NOTHING_SAVED = "Nothing, in the last hour."
_ANSWERS = {
    Matter.NATURE: "I'm a program. Rules read most of what you say, and an AI model helps if one is set up.",
    Matter.PRIVACY: "It is stored on the computer that runs me, where whoever runs that computer can read it. Any chat "
    "or push service that you connect sees our messages. If a model is set up, its provider gets the messages that it "
    "helps with, and some of your lists, meds and notes with them.",
    Matter.CALENDAR: "Paste your calendar's private address here (“secret iCal address” in Google's settings). "
    "I only read it, and warn you before events.",
    Matter.DELETING: "Say “delete” and its name, like “delete laundry”. “undo” takes back my last change.",
    Matter.SILENCING: "“shut up till 10pm” holds all but urgent doses, and “I'm back” ends it. "
    "To stop one thing for good, say “cancel” and its name.",
    Matter.DOWNTIME: "I can send nothing while the computer that runs me is off or asleep. When it's back, I send "
    "what is still useful and list the rest. For meds, run me on one that stays on.",
    Matter.TOP3: "The few todos that matter most today. Say “put laundry in my top 3”, or “plan my day” and I'll pick.",
}


@handles
def explain(turn: Turn, intent: Explain) -> Reply:
    scope = turn.scope
    match intent.matter:
        case Matter.NOW:
            return Reply(f"It's {describe.moment(scope.clock, scope.now)}.")
        case Matter.LAST_SAVED:
            change = lately.last_change(scope)
            return Reply(f"My log says: {change.receipt}" if change else _NOTHING_SAVED, medical=True)
        case Matter.LAST_SENT:
            return _last_sent(scope)
    return Reply(_ANSWERS[intent.matter])


def _last_sent(scope: Scope) -> Reply:
    unasked = scope.select(Message, Message.kind != MessageKind.REPLY).order_by(col(Message.id).desc())
    sent = scope.all(unasked.limit(_SENT_SHOWN))
    lines = (f"{describe.near(scope.clock, one.at)}: {describe.shortened(' '.join(one.text.split()))}" for one in sent)
    text = f"{section('What I last sent you', lines)}\n{_ANSWERS[Matter.SILENCING]}" if sent else _NOTHING_SENT
    return Reply(text, medical=any(one.medical for one in sent))
