"""The fixed things Kade says in reply."""

from kade.language.intents.common import Remark

NO_CHANGES = "(No changes.)"
ALREADY_SO = "That's how it already is. No changes."
LEFT_ALONE = "Okay, left as it is. No changes."
NOT_SAVED_YET = "Not saved yet"
KEEP_IT = "To keep what you said, say “todo” or “note”."
HEARD = "🎙️ I heard: “{text}”"

ON_MY_OWN = "(I'm reading messages by myself for now, because {cause}.)"
MODEL_STOPPED = "I stopped partway, because {cause}"
CRASHED = "Something went wrong on my side while reading that"
NO_DOSE_LOGGED = "No dose was logged."
CLARIFY = "What is it, concretely? Say “rename it to …”."
CLARIFY_NAMED = "What is it, concretely? Say “rename {title} to …”."

WHICH = "Which one do you mean?"
WHICH_IS_IT = "Which one do you mean? Give me its name."
NOT_FOUND = "I can't find “{name}”, so nothing changed. Keep what you said as a todo?"
NO_SUCH_MED = "I have no med called “{name}”, so no dose was logged and nothing changed. Keep what you said as a todo?"
NEW_MED = (
    "I have no med called “{name}”, so no dose was logged and nothing changed. "
    "To add it, say when you take it: “8:30am” or “as needed”."
)
NO_MEDS = "You have no meds with me, so no dose was logged. Want to add one? Try “add med NAME at 8:30am daily”."
ALREADY_DONE = "{title} is already done, on {day}. No changes."
NOTHING_OPEN = "Nothing is waiting on an answer. Which one do you mean?"
DO_YOU_MEAN = "Do you mean {name}?"
LAPSED = "I asked that a while ago and it has lapsed, so nothing changed. Tell me again and I'll pick it up."
UNDO_THAT = "My log says: {receipt}. Undo that?"
CANCEL_ALL = "Cancel {count}?"
STILL_ASKING = "I need a little more than that: {choices}?"

NEXT_STEP = "Just this: {step} (from {title}). Say done when it is."
ALL_STEPS = "That was the last step. Is {title} done?"
FRESH_START = "Welcome back, no catching up required. 🌱 Want a fresh start, with Top 3 and Today cleared to your list?"
BARE_REMINDER = "the thing you had in mind"

IS_IT_A_MED = "Is {name} a medication? Say yes, or “reminder” or “habit”."
AM_OR_PM = "{name} at {am} or {pm}?"
WHEN_IS_IT = "When do you take {name}? Say “8:30am”, “every 8 hours” or “as needed”."
HOW_MANY_LEFT = "How many {name} are left? With a count, I'll chase the refill in time."
MOVE_TO_WHEN = "I need a time for that, so nothing has moved yet. What time do you take {name} now?"
WHICH_TIME = "Which of {name}'s times?"
DOSE_OR_COURSE = "Did you take a dose of {name}, or have you stopped it?"
UNDO_OR_CANCEL = "Shall I undo my last change, or cancel “{name}” altogether? Say “undo” or “cancel”."
ONCE_OR_ALWAYS = "{name}: just this once, or from now on?"
FROM_NOW_ON = "Change {name} itself, from now on? To correct only that dose, say no, then “took it at 8:15” or “undo”."
ONLY_TIME = "That is {name}'s only time. Stop its reminders altogether?"
WHICH_HOUR = "Was that at {first} or {second}?"
STILL_OPEN = "Okay. Still not logged: {doses}. Say “took it” or “skip” when you know."
HELD = "Quiet holds that until {end}, unless you say “I'm back”."
NOT_QUIET = "I wasn't being quiet, but welcome back."

NO_NOTE = "I have no note about that."
NO_NOTES = "No notes yet. Try “note that the passport is in the blue folder”."

REMARKS = {
    Remark.HELLO: "Hi! What's on your mind? Say “help” for ideas.",
    Remark.THANKS: "Any time. 💛",
    Remark.OK: "👍",
    Remark.NOT_YET: "No rush. I've changed nothing; keep me posted.",
    Remark.NEVER_MIND: "Okay. I've changed nothing.",
}

HELP = """Tell me things the way you'd say them:
• remind me at 3pm to call the dentist
• remind me to buy milk · put milk on today · milk done
• add med Lexapro at 8:30am daily · took it · did I take it?
• add habit stretch at 9am daily
• note that the passport is in the blue folder
• what's on today · what now? · focus on taxes for 25 minutes
• snooze 10 min · shut up till 10pm · undo"""
