from itertools import combinations

import pytest

from kade.language.intents.common import Remind
from kade.language.reader import read, read_when
from tests.language.phrasebook import SUBJECTS, clock_at, gist, table


def misread(rows, typed=str):
    readings = ((typed(text), gist(read(typed(text), clock_at(now))), meaning) for now, text, meaning in rows)
    return [f"{text!r} is {got}, not {meaning}" for text, got, meaning in readings if got != meaning]


def understood(subject):
    return [row for row in table(subject) if row[2] != "declined"]


def declined(subject):
    return [row for row in table(subject) if row[2] == "declined"]


def as_reminders(rows, wording):
    return [
        (now, wording.format(phrase), when if when == "declined" else f"remind text=stretch when={when}")
        for now, phrase, when in rows
    ]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_everyday_wordings_are_understood(subject):
    assert misread(understood(subject)) == []


@pytest.mark.parametrize("subject", SUBJECTS)
def test_what_is_doubtful_or_not_all_accounted_for_is_declined_whole(subject):
    assert misread(declined(subject)) == []


@pytest.mark.parametrize(
    "wording",
    ["remind me {} to stretch", "remind me to stretch {}", "Set a reminder to stretch {}.", "{}, remind me to stretch"],
)
@pytest.mark.slow
def test_a_time_means_the_same_wherever_it_stands(wording):
    assert misread(as_reminders(table("times"), wording)) == []


def test_a_time_phrase_alone_reads_as_it_does_in_a_reminder():
    for now, phrase, meaning in table("times"):
        when = read_when(phrase, clock_at(now))
        if meaning != "declined":
            assert gist(Remind(text="", when=when)) == f"remind text= when={meaning}", phrase


@pytest.mark.parametrize("subject", ["doses", "meds", "settings"])
@pytest.mark.parametrize(
    "typed",
    [str.upper, lambda text: f"  {text}\n", lambda text: f"hey kade, {text}", lambda text: text.replace("'", "’")],
    ids=["shouted", "padded", "greeted", "curly"],
)
@pytest.mark.slow
def test_how_it_is_typed_changes_nothing(subject, typed):
    assert misread(table(subject), typed) == []


@pytest.mark.parametrize(
    "wording",
    ["{}?", "maybe {}", "I think {}", "not sure but {}", "what if {}", "{}, I guess", "{} or did I", "{}, not"],
)
@pytest.mark.slow
def test_a_doubt_added_to_any_dose_report_logs_nothing(wording):
    reports = [row for row in table("doses") if row[2].startswith(("took", "skip"))]
    doubted = {wording.format(text): gist(read(wording.format(text), clock_at(now))) for now, text, _ in reports}
    assert [text for text, meaning in doubted.items() if meaning.startswith(("took", "skip", "done"))] == []


@pytest.mark.slow
@pytest.mark.parametrize("rider", ["if it rains", "and remind me at 9pm to floss", "unless I say so", "Tokyo time"])
@pytest.mark.parametrize("subject", ["reminders", "meds", "todos"])
def test_a_condition_zone_or_second_request_added_to_anything_declines_it(subject, rider):
    assert misread([(now, f"{text} {rider}", "declined") for now, text, _ in understood(subject)]) == []


def test_no_command_word_is_taken_for_a_slip_of_another():
    verbs = ("deactivate", "reactivate", "pause", "snooze", "unsnooze", "promote", "demote", "skip", "took", "finished")
    meanings = [gist(read(f"{verb} lexapro", clock_at())) for verb in verbs]
    assert "declined" not in meanings
    assert [pair for pair in combinations(meanings, 2) if pair[0] == pair[1]] == []
