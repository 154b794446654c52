"""Reads an ordinary reply to something that Kade has raised: "still at work, will go at 8", "called, all sorted".

One clause must say what to do, in nothing but everyday words and those of the thing's title. The others may only give
a reason. So "call Jo at 8" is never taken for a snooze of "call the bank".
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from kade.domain.core import names
from kade.domain.core.walltime import Clock
from kade.language.cues import cues_in
from kade.language.guards import NEGATIONS
from kade.language.intents.common import Cue
from kade.language.loose import framing
from kade.language.patterns import anywhere, fits, leading, runs
from kade.language.reasons import cut_at_pauses, holds_a_task, is_a_reason, is_a_remark
from kade.language.times.grammar import limited_effort
from kade.language.times.moments import When
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import Span
from kade.language.times.waits import waits_in
from kade.language.times.when import when_of
from kade.language.word_classes import AUXILIARIES, DEATH, HAPPENINGS, LEAVING, PREPOSITIONS, SUBJECTS, VERBS, is_past
from kade.language.words import Word, Words, bare, is_set_off, split, vocabulary, without_possessive

_LONGEST = 40
_SMALL = vocabulary("""
    i im ive it its that thats this them him her one the a my of to for with about on in at ok oh ah ugh yeah yes yep so
    and just actually please sorry thanks lol then now fine love mate pet shit damn omg oops
""")
_PUTTING_OFF = _SMALL | vocabulary("""
    ill will can could should gonna going go do try again remind ask ping nudge tell text bug poke check me lets let
    snooze push bump move change leave make put off back get take be home free there up by maybe probably prob nah no
    instead later until around round like give gimme need another more you how said meant mean better is works have
    come when after itself only wait itll finish sort start
""")
_GOING_WITHOUT = vocabulary("not cant cannot wont dont skip skipping leave leaving pass forget")
_NOT_TODAY = (
    _PUTTING_OFF | _GOING_WITHOUT | vocabulary("happening doing feeling bother bothering bothered want wanna nope miss")
)
_BESIDE_A_REQUEST = _NOT_TODAY | vocabulary("stop reminder")
_FINISHED = vocabulary("done did finished sorted handled completed been went dealt")
_OF_FINISHING = (
    _SMALL
    | _FINISHED
    | vocabulary("""
    is are was were have has had we all already finally earlier yesterday today morning afternoon also too up out off
    back got there mark tick as husband wife partner mum mom dad son daughter he she they someone
""")
)
_NAMING_NOTHING = _NOT_TODAY | _OF_FINISHING | SUBJECTS | AUXILIARIES | PREPOSITIONS | vocabulary("his their were")
_GRAVE = DEATH | (LEAVING - {"end", "without", "reason"})
_ASKING = "(did | have | can | could | should) i | (is | was) (it | the) | what | whats | why"
_CONTACTING = vocabulary("call ring phone telephone called rang phoned telephoned rung spoke talked")
_OF_ONESELF = "i | ive | we | have | just | already | finally | yes | yeah | yep | ok"
_ASKING_AGAIN = """
    remind | (ask | ping | nudge | tell | text | bug | poke | give) me | try | gimme | snooze | ill | will | lets
    | maybe | (make | move | change | push | bump | leave) (it | that | this | to)
    | how about | gonna | can you | come back
"""
_REMIND_ME_TO = "remind me [<when>] (to | about)"
_NO_REQUEST = "(need | have) to be | get me | im (off | out | away) | to leave | (tell | let) me (when | know)"
_BECOMING_FREE = vocabulary("open opens home back finish finishes free")
_OCCASIONS = HAPPENINGS | VERBS
_MOVING = vocabulary("make move change be")
_IN_A_MOMENT = """
    (hang | hold) on | later | in a (bit | while | minute | second | moment | few) | (1 | a) (second | minute | moment)
    | busy | driving | in (a | the) (meeting | class | shower | car | middle) | on (a call | the phone) | in class
    | (cant | not) [do it] ([right] now | rn | atm) | in the middle of | cba [rn | now | atm]
    | stuck (in traffic | at work) | still (running | going | at work | out | in bed | asleep)
"""
_DELAYING = f"[ok] [ill | i will | give me | remind me | ask me] [do it] [again] ({_IN_A_MOMENT})"
_ON_ARRIVING = "(when | once | after | as soon as) (i | im | ive | we | were | the | this | my) | until (the | this)"
_ENOUGH = """
    [ok | omg | ugh | oh my god | please | just | yes] [ok | please | just]
    (stop [it | stop | that] | [thats] enough | quit it | knock it off | i know [i know] | i (get it | heard you)
    | (stop | quit) (asking | reminding | pinging | telling) [me] [about (it | this | that)]
    | shut up about (it | this | that))
    [please | already | now]
"""
_SKIPPING = """
    [so] [i] [will | ill | im | am | gonna] (skip | skipping | (give | giving) it a miss)
    [it | this one] [today | tonight]
"""
_NOT_TO = vocabulary("not dont to cant never a the")
_ON_THE_PHONE = "[im] (on the phone | talking | speaking) [(with | to) (her | him | them)] [right] now"
_AWAKE = "[yes | yeah | ok] [ok] [im | i am] (up | awake | out of bed) [now] | (alarm | timer) off"
_DID_IT = "[i] (done | did | finished) [it]"
_FELL_THROUGH = vocabulary("answer voicemail closed engaged half part some but didnt couldnt not almost")


class Wish(Enum):
    DONE = auto()
    LATER = auto()
    ON_ARRIVING = auto()  # At a time that Kade cannot know: "when I get home".
    SKIP = auto()
    NOT_TODAY = auto()
    NOT_THIS_WEEK = auto()
    MOVE = auto()  # For good: "7 is too early, make it 8".
    ENOUGH = auto()


class Replied(NamedTuple):
    wish: Wish
    when: When | None = None
    daypart: str = ""
    """The "morning" of "not this morning"."""
    is_plain: bool = True
    """Whether it would be a reply even hours later. "In a meeting until 3" is one only straight after the prompt."""
    names_it: bool = False
    is_a_request: bool = False
    """Whether it says "try again" or the like, and not just a time."""


def read(text: str, clock: Clock, title: str) -> Replied | None:
    """Return what the text says about the thing called `title`, if all of it is a reply to that."""
    words = split(text)
    is_grave = anywhere("not (ok | fine)", words) or any(word.key in _GRAVE for word in words)
    if not 0 < len(words) <= _LONGEST or is_grave or _is_a_question(text, words):
        return None
    with limited_effort(), suppress(ValueError, OverflowError):
        reply = _Reply(words, clock, title)
        return reply.done() or reply.put_off() or reply.not_today() or reply.skipped() or reply.in_a_moment()
    return None


def _is_a_question(text: str, words: Words) -> bool:
    """ "Can you ask me at 9?" is a request."""
    is_polite = anywhere("(can | could) (you | we | this | it) | how about", words)
    return not is_polite and ("?" in text or anywhere(_ASKING, words))


def is_a_thing_to_do(title: str) -> bool:
    """As "make dinner" is, and "try again" is not."""
    said = [word.key for word in split(title)]
    return bool(said) and said[0] in VERBS and not _PUTTING_OFF.issuperset(said)


def may_ask_again(text: str) -> bool:
    """Whether it may put off a thing that Kade has not raised. "Remind me to" asks for one more."""
    words = split(text)
    return len(words) <= _LONGEST and anywhere(_ASKING_AGAIN, words) and not _sets_one(words)


def _is_a_score(words: Words) -> bool:
    """As "got 28 out of 35" is."""
    rest = words[leading("[and] [i] (got | scored)", words) :]
    return bool(rest and rest[0].is_number and leading("out of | percent", rest[1:])) and not holds_a_task(rest[3:])


def _sets_one(words: Words) -> bool:
    return anywhere("remind me", words) and (framing.asks_for_a_reminder(words) or any(runs(_REMIND_ME_TO, words, 6)))


@dataclass(frozen=True)
class _Reply:
    words: Words
    clock: Clock
    title: str

    def put_off(self) -> Replied | None:
        """The last time in the message is the one to come back at."""
        if not (waits := waits_in(self.words)) or waits[-1].phrase == Phrase(week=0):
            return None
        *earlier, last = waits
        if self._points_back_to(last):
            return Replied(Wish.LATER, self._when(last.phrase, earlier))
        before, after = cut_at_pauses(self.words[: last.start], open_ended=True), self.words[last.end :]
        reasons, request = self._request_in(before.pop(), last)
        following = cut_at_pauses(after)
        runs_on = after and not is_set_off(after[0]) and not leading("i | im | because | but | so", after)
        tail = following.pop(0) if runs_on else ()
        if request is None or not self._only(tail, _PUTTING_OFF - {"no", "off", "again"}):
            return None
        if any(map(self._says_done, following)) or not all(map(self._may_go_with_it, (*before, reasons, *following))):
            return None
        if not request and any(map(self._says_done, before)):
            return None  # "Called them, it won't be in until Thursday".
        if last.phrase.repeats and request and not anywhere(_ASKING_AGAIN, request):
            return None
        of_the_schedule = Cue.OF_THE_SCHEDULE in cues_in(bare(self.words))
        for_good = fits("should be", request[-2:]) or (of_the_schedule and any(word.key in _MOVING for word in request))
        wish = Wish.MOVE if for_good else Wish.LATER
        is_plain = bool(request) or not any((*before, reasons, *following))
        names_it = any(map(self._names_it, (*before, reasons, request, tail)))
        return Replied(
            wish,
            self._when(last.phrase, earlier),
            is_plain=is_plain,
            names_it=names_it,
            is_a_request=anywhere(_ASKING_AGAIN, request),
        )

    def _points_back_to(self, wait: Span) -> bool:
        """As in "payday is Friday, remind me then"."""
        rest = self.words[wait.end :]
        asks = anywhere(_ASKING_AGAIN, rest) and rest[-1].key == "then" and self._only(rest, _PUTTING_OFF)
        reason = self.words[: wait.start]
        return asks and is_a_reason(reason, any_opening=True) and not any(word.key in _OCCASIONS for word in reason)

    def _request_in(self, clause: Words, wait: Span) -> tuple[Words, Words | None]:
        """Part the words that lead up to the time into a reason and a request. None if they ask for no wait."""
        if self._asks(clause):
            return (), clause
        for at in range(1, len(clause)):
            if leading(_ASKING_AGAIN, clause[at:]) and self._asks(clause[at:]):
                return clause[:at], None if clause[at - 1].key in NEGATIONS else clause[at:]
        return clause, () if self._ends_the_reason(clause, wait) else None

    def _ends_the_reason(self, reason: Words, wait: Span) -> bool:
        """As in "in a meeting till 3", "driving for another hour" and "they open at 10"."""
        if any(is_past(word.key) or word.key == "was" for word in reason if word.key not in ("closed", "stuck")):
            return False
        edge = {word.key for word in self.words[max(0, wait.start - 2) : wait.start + 1]}
        is_of_it = self._names_it(reason) or bool(leading("i | im | ill | they | theyre | it | its | not", reason))
        if edge & _BECOMING_FREE:
            return is_of_it and wait.phrase.is_exact and not wait.phrase.repeats
        return "until" in edge or bool("for" in edge and wait.phrase.ahead)

    def _asks(self, words: Words) -> bool:
        """ "Ordered them this morning" has only such words too, but tells of the past."""
        is_something_else = any(is_past(word.key) for word in words) or anywhere(_NO_REQUEST, words)
        return (
            self._only(words, _PUTTING_OFF) and not is_something_else and not fits("its [only] | i love | leave", words)
        )

    def _when(self, phrase: Phrase, earlier: list[Span]) -> When:
        """An hour alone takes a later day that was said before it: "I'll do it tomorrow, remind me at 10"."""
        days = [span.phrase for span in earlier if span.phrase.days_on]
        return when_of(
            phrase + replace(days[0], times=None) if days and phrase.said == {"times"} else phrase, self.clock
        )

    def not_today(self) -> Replied | None:
        clauses = cut_at_pauses(self.words)
        for clause in clauses:
            today = [span for span in waits_in(clause, with_today=True) if 0 in (span.phrase.days_on, span.phrase.week)]
            if len(today) != 1 or today[0].phrase.times:
                continue
            rest = clause[: today[0].start] + clause[today[0].end :]
            refuses = any(word.key in _GOING_WITHOUT for word in rest) or (leading("no", rest) and self._names_it(rest))
            others = (one for one in clauses if one is not clause)
            if refuses and self._only(rest, _NOT_TODAY) and all(map(self._may_go_with_it, others)):
                wish = Wish.NOT_THIS_WEEK if today[0].phrase.week == 0 else Wish.NOT_TODAY
                return Replied(wish, daypart=today[0].phrase.daypart or "", names_it=self._names_it(rest))
        return None

    def skipped(self) -> Replied | None:
        """As in "my shoulder is too sore, I'll give it a miss" and "skipping today, I've got a lesson"."""
        why = self.words[leading(_SKIPPING, self.words) :]
        if why != self.words and leading("i | im | ive | because", why) and is_a_remark(why, any_opening=True):
            return Replied(Wish.SKIP, is_plain=False)
        for at in range(1, len(self.words)):
            if fits(_SKIPPING, self.words[at:]):
                reasons = cut_at_pauses(self.words[:at])
                is_why = all(is_a_reason(one, any_opening=True) for one in reasons)
                return Replied(Wish.SKIP, is_plain=False) if is_why and self.words[at - 1].key not in _NOT_TO else None
        return None

    def done(self) -> Replied | None:
        if fits(_AWAKE, self.words):
            return Replied(Wish.DONE) if {"alarm", "wake", "timer"}.intersection(names.words(self.title)) else None
        if (size := leading(_DID_IT, self.words)) and _is_a_score(self.words[size:]):
            return Replied(Wish.DONE, is_plain=False)
        clauses = cut_at_pauses(self.words)
        telling = [clause for clause in clauses if self._says_done(clause)]
        remarks = [clause for clause in clauses if clause not in telling]
        fell_through = any(word.key in _FELL_THROUGH for clause in remarks for word in clause)
        if not telling or fell_through or not all(self._only(one, _SMALL) or is_a_remark(one) for one in remarks):
            return None
        return Replied(Wish.DONE, names_it=any(map(self._names_it, telling)))

    def _says_done(self, clause: Words) -> bool:
        """As in "sorted", "called them", "been to the chemist" and, of "take the bins out", "bins are out"."""
        if fits("[i] got (them | em | him | her | it (out | off | in))", clause):
            return True
        if fits(_ON_THE_PHONE, clause):
            return not _CONTACTING.isdisjoint(names.words(self.title))
        is_fed_up = anywhere("so done | done with (today | this | it all | all)", clause)
        was_called = clause[1:] and clause[-1].key in _CONTACTING and not leading(_OF_ONESELF, clause[-2:])
        if is_fed_up or was_called or not self._only(clause, _OF_FINISHING):
            return False
        said = {word.key for word in clause}
        if said & {"been", "went"} and not self._names_it(clause) and "there" not in said and len(clause) > 1:
            return bool(said & {"morning", "afternoon", "already", "earlier", "today"}) and "went" in said
        if said & _FINISHED or any(is_past(word.key) and self._is_of_the_title(word) for word in clause):
            return True
        placed = said & {"out", "on", "off", "in", "up"} & {word.key for word in split(self.title)}
        return bool(placed) and self._names_it(clause) and clause[0].key not in VERBS

    def in_a_moment(self) -> Replied | None:
        """With no time said: "hang on, dropping the kids off", "remind me when I'm home", "stop"."""
        if fits(_ENOUGH, self.words):
            return Replied(Wish.ENOUGH, is_plain=False)
        clauses = cut_at_pauses(self.words)
        for at in range(len(self.words)):
            leads_up = cut_at_pauses(self.words[:at], open_ended=True)
            rest = self.words[at + 1 :]
            is_an_occasion = rest and rest[-1].key not in ("is", "are") and len(cut_at_pauses(rest)) == 1
            if is_an_occasion and leading(_ON_ARRIVING, self.words[at:]) and is_a_remark(rest, any_opening=True):
                asks = self._only(leads_up.pop(), _PUTTING_OFF) and all(map(self._may_go_with_it, leads_up))
                return Replied(Wish.ON_ARRIVING, is_plain=False) if asks else None
        delays = any(anywhere(_IN_A_MOMENT, one[:5]) for one in clauses)
        is_a_story = anywhere("was | back later", self.words)
        only_reasons = all(self._may_go_with_it(one) or fits(_DELAYING, one) for one in clauses)
        if delays and only_reasons and not (is_a_story or waits_in(self.words)):
            return Replied(Wish.LATER, is_plain=False)
        return None

    def _may_go_with_it(self, clause: Words) -> bool:
        """Whether a clause asks for nothing of its own."""
        timed = {at for span in waits_in(clause, with_today=True) for at in range(span.start, span.end)}
        untimed = tuple(word for at, word in enumerate(clause) if at not in timed)
        is_of_another_day = any(span.phrase.days_on for span in waits_in(clause))
        tried_it = bool(clause) and is_past(clause[0].key) and self._only(clause[1:], _SMALL)  # "Rang the bank".
        return tried_it or self._only(untimed, _BESIDE_A_REQUEST) or (is_a_reason(clause) and not is_of_another_day)

    def _only(self, words: Words, allowed: frozenset[str]) -> bool:
        return all(word.key in allowed or self._is_of_the_title(word) for word in words)

    def _is_of_the_title(self, word: Word) -> bool:
        if word.key in _CONTACTING and _CONTACTING.intersection(names.words(self.title)):
            return True
        if len(word.key) > 6 and any(term.startswith(word.key[:7]) for term in names.words(self.title)):
            return True  # "Meditation", of "meditate".
        return bool(names.best(without_possessive(word.text), [self.title], str))

    def _names_it(self, words: Words) -> bool:
        """A verb alone names only what is called nothing else: "called" may be any call."""
        one_word = len(names.terms(self.title)) == 1
        telling = (word for word in words if word.key not in _NAMING_NOTHING)
        nouns = (word for word in telling if one_word or not (word.key in VERBS or is_past(word.key)))
        return any(map(self._is_of_the_title, nouns))
