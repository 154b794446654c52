"""Work is counted in parses, since a timed test fails on a busy machine."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kade.domain.core.walltime import Clock
from kade.language.answers import read_answer
from kade.language.intents.common import AddNote, Remind
from kade.language.reader import LONGEST_MESSAGE, read, read_when
from kade.language.times import grammar
from tests.language.phrasebook import SUBJECTS, clock_at, table

MESSAGES = [text for subject in SUBJECTS for _, text, _ in table(subject)]
TIMES = [text for _, text, _ in table("times")]
ODD = ["0", "00", "99999", "1e9", "9" * 400, "-1", "²", "٣", "½", "5:60", "0/0", "9999-12-31", "\0", "\u202e", '"', "İ"]
WORDS = sorted({word for text in MESSAGES + TIMES for word in text.split()})

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
clocks = st.builds(
    Clock,
    st.datetimes(datetime(2026, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC)),
    st.sampled_from(["America/Chicago", "America/Havana", "Australia/Lord_Howe", "Asia/Kolkata"]).map(ZoneInfo),
)


@st.composite
def garbled(draw):
    """A real message with a few words put in or swapped, which gets much further into the rules than noise does."""
    words = draw(st.sampled_from(MESSAGES)).split()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words)))
        stray = st.sampled_from(WORDS) | st.sampled_from(TIMES) | st.sampled_from(ODD) | st.text(max_size=3)
        words[at : at + draw(st.integers(0, 1))] = [draw(stray)]
    return " ".join(words)


@quick
@given(st.text() | garbled(), clocks)
def test_any_text_is_read_or_declined_and_what_is_read_can_be_stored(text, clock):
    read_when(text, clock)
    assert read_answer(text, [["yes"], ["no"], ["8:00 am"]]) in (None, 0, 1, 2)
    if intent := read(text, clock):
        assert type(intent).model_validate_json(intent.model_dump_json()).dump() == intent.dump()


@quick
@given(st.lists(st.sampled_from(["buy", "Zoë's", "12", "milk", "café", "the", "薬", "C++", "50%"]), min_size=1), clocks)
def test_no_word_of_a_reminder_or_note_is_lost(words, clock):
    text = " ".join(["fetch", *words])
    if reminder := read(f"remind me in 2 hours to {text}", clock):
        assert isinstance(reminder, Remind)
        assert reminder.text == text
    assert read(f"note that {text}", clock) == AddNote(text=text)


@quick
@given(st.sampled_from(TIMES), clocks)
def test_no_reminder_is_set_in_the_past(phrase, clock):
    when = read_when(phrase, clock)
    assert when is None or when.at > clock.now


@pytest.mark.parametrize("opening", ["remind me", "remind me to go", "add med X"])
@pytest.mark.parametrize("repeated", ["at {}", "{}am,", "monday {}", "{} days,"])
def test_a_flood_of_times_does_not_stall(opening, repeated, monkeypatch):
    parsed, parse = [], grammar.parse
    monkeypatch.setattr(grammar, "parse", lambda keys, start: parsed.append(keys) or parse(keys, start))
    read(" ".join([opening, *(repeated.format(n % 12) for n in range(17))]), clock_at())
    assert sum(len(keys) ** 2 for keys in parsed) <= 4000


def test_a_message_past_the_limit_is_declined_unread():
    note = "note that " + "x" * (LONGEST_MESSAGE - len("note that "))
    assert read(note, clock_at())
    assert read(note + "x" * 40_000, clock_at()) is None
