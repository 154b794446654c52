"""A reminder's terms, when it is set and afterwards, and skipping some of a repeat."""

from dataclasses import replace
from datetime import date, time, timedelta

from kade.domain.core.walltime import Clock
from kade.language.intents.common import Intent, Nag, Pause, Remind, Skip
from kade.language.intents.repeats import ClearReminders, SetTerms, SkipDays
from kade.language.names import IT, Target
from kade.language.patterns import leading, matches
from kade.language.reminder_terms import IMPORTANT, LAST_DONE, NAG, UNTIL_DONE, terms_in, with_terms
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules import reminders
from kade.language.times.days import one_day
from kade.language.times.grammar import duration_of, phrase_of
from kade.language.times.phrase import DAYPARTS, Phrase
from kade.language.times.ranges import days_in
from kade.language.word_classes import VERBS
from kade.language.words import Words, split
from kade.models.choices import Kind

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_CLEAR = "(cancel | delete | remove | clear | drop)"
_MARK = "(mark | make | flag | set)"


def _chore(words: Words, clock: Clock) -> Intent | None:
    """A repeat that counts from when it was done needs no "remind me" before its verb."""
    asked = split("remind me to ") + words if words[0].key in VERBS else words
    return reminders.rule.read(words, clock) or reminders.rule.read(asked, clock)


@rule(
    "<body> [i] last (did it | done | did | time was | (changed | cleaned | watered) [it | them]) [on] <since>",
    mood=Mood.STATEMENT,
)
def remind_since(clock: Clock, body: Words, since: date) -> Remind | None:
    """As in "change the filter every 3 months, last did it Nov 20". One that is already due starts tomorrow."""
    intent = _chore(body, clock)
    if not (isinstance(intent, Remind) and intent.text and intent.when.repeat):
        return None
    repeat = intent.when.repeat.but(starts_on=since)
    first = clock.next_occurrence(repeat, clock.start_of(since + timedelta(1)))
    if first is None or first <= clock.now:
        repeat = repeat.but(starts_on=clock.today + timedelta(1))
        first = clock.next_occurrence(repeat, clock.now)
    return intent.but(when=intent.when.but(at=first, repeat=repeat)) if first else None


@rule("<body>")
def remind_with_terms(clock: Clock, body: Words) -> Remind | None:
    """As in "remind me at 3 to leave, important". The rest is read by the rules for any reminder."""
    rest, terms = terms_in(body, clock)
    if not terms:
        return None
    intent = _chore(rest, clock) if "from_done" in terms else reminders.rule.read(rest, clock)
    if not isinstance(intent, Remind) and "nag_minutes" in terms and not leading(f"{NAG} [me] about", rest):
        # With no time said, it starts after one gap.
        intent = reminders.rule.read(rest + split(f" in {terms['nag_minutes']} minutes"), clock)
    return with_terms(intent, terms) if isinstance(intent, Remind) and intent.text else None


@rule(
    f"{NAG} [me] [about <name>] every <minutes> [{UNTIL_DONE}]",
    f"(remind | ask) me [again] [about <name>] every <minutes> {UNTIL_DONE}",
    f"{NAG} [me] every <minutes> about <name> [{UNTIL_DONE}]",
)
def nag_at_a_pace(minutes: float, name: Target = IT) -> Nag:
    return Nag(**name, minutes=round(minutes))


@rule(f"{_MARK} <name> [as] {IMPORTANT}", "let <name> (come | get | break) through (quiet [hours] | dnd)")
def important(name: Target) -> SetTerms:
    return SetTerms(**name, important=True)


@rule(f"<name> is {IMPORTANT}", f"(its | thats) {IMPORTANT}", priority=Priority.GUESS, mood=Mood.STATEMENT)
def important_perhaps(name: Target = IT) -> SetTerms:
    """As likely "sleep is important"."""
    return SetTerms(**name, important=True, guessed=True)


@rule(
    f"{_MARK} <name> [as] (not | no longer) important",
    "<name> (is (not | no longer) | isnt) important [anymore]",
    "unmark <name> [as] important",
)
def not_important(name: Target) -> SetTerms:
    return SetTerms(**name, important=False, guessed=not name["kind"])


@rule(
    "(stop | end) [<name>] after <count> [more] times",
    "(repeat | make) <name> [only | just] <count> [more] times",
    "(only | just) <count> more times",
)
def end_after(count: int, name: Target = IT) -> SetTerms | None:
    return SetTerms(**name, count=count) if count else None


@rule(
    "(end <name> (on | after) | stop <name> after | (repeat | keep) <name> [going] (until | through)) <day>",
    "<name> (ends | finishes | stops) [after] <day>",
    priority=Priority.LOOSE,
)
def end_on(name: Target, day: date) -> SetTerms:
    return SetTerms(**name, ends_on=day, guessed=not name["kind"])


@rule("(count | repeat | make) <name> [count | repeat] <lead>")
def count_from_done(name: Target, lead: Words) -> SetTerms | None:
    said = next(matches(LAST_DONE, lead, lambda _: 1), None) is not None
    return SetTerms(**name, from_done=True) if said else None


@rule(
    "(dont | do not) (remind | nag | bug) me (to | about | of) <name> <phrase>",
    "(stop reminding me (to | about | of) <name> | (stop | skip | no) [the] <name> (reminder | reminders)) <phrase>",
)
@rule("[but] (not | except) <phrase>", mood=Mood.STATEMENT)
def days_off(phrase: Phrase, name: Target = IT) -> SetTerms | None:
    """As in "don't remind me to stretch on weekends"."""
    is_of_weekdays = phrase.weekdays and phrase.said == {"weekdays", "recurs"}
    return SetTerms(name=name["name"], kind=Kind.REMINDER, days_off=phrase.weekdays or ()) if is_of_weekdays else None


@rule(
    "(no | (i dont | dont) need the | (stop | turn off | mute) [the | my]) <name> (reminder | reminders) <lead>",
    "(dont | do not) (remind | nag | bug) me (to | about | of) <name> <lead>",
)
def not_then(clock: Clock, name: Target, lead: Words) -> Intent:
    """As in "no stretch reminder tonight" and "stop the trash reminders for a week"."""
    length = duration_of(lead[1:]) if leading("for", lead) else None
    if length and length.is_whole_days:
        return Pause(name=name["name"], resumes_on=length.after(clock.today))
    first, last = days_in(lead, clock)
    return SkipDays(name=name["name"], first=first, last=last)


@rule(
    f"{_CLEAR} [all [of]] [my | the] reminders [set] <lead>",
    f"{_CLEAR} [all [of]] [the rest of] <whose> reminders",
)
def clear_reminders(clock: Clock, lead: Words = (), whose: Phrase | None = None) -> ClearReminders:
    phrase = whose or phrase_of(lead[leading("for", lead) :])
    first, last = (day := one_day(replace(whose, daypart=None), clock), day) if whose else days_in(lead, clock)
    start, end = clock.span_of(first, last)
    if phrase and phrase.daypart:
        hours = DAYPARTS[phrase.daypart].hours
        start = clock.at(first, time(hours.start))
        end = clock.at(first, time(hours.stop)) if hours.stop < 24 else end
    return ClearReminders(start=start, end=end)


@rule("skip [<name>] <lead>", "(cancel | drop) <name> (just | only) <lead>")
def skip_days(clock: Clock, lead: Words, name: Target = IT) -> SkipDays | None:
    """As in "skip the trash this week". Today alone is an ordinary skip."""
    first, last = days_in(lead, clock)
    is_a_routine = name["name"].lower().endswith("routine")
    return SkipDays(**name, first=first, last=last) if last > clock.today and not is_a_routine else None


@rule("skip (the | my) next <name>", "skip <name> next time")
def skip_next(name: Target) -> Skip | None:
    """Only where it is called a reminder, so that no dose is skipped on a guess."""
    return Skip(**name) if name["kind"] is Kind.REMINDER else None
