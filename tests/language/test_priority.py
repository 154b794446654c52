import pytest

from kade.language import reader
from kade.language.rulebook import Priority, Rulebook
from kade.language.words import split
from tests.language.phrasebook import SUBJECTS, clock_at, table

MESSAGES = [(now, text) for subject in SUBJECTS for now, text, _ in table(subject)]


@pytest.mark.slow
def test_no_two_rules_of_one_priority_read_a_phrasing_differently(monkeypatch):
    overlaps, best_readings = [], Rulebook.best_readings

    def watched(book, words, clock, mood):
        found = best_readings(book, words, clock, mood)
        if any(meaning != found[0][1] for _, meaning in found):
            overlaps.append((" ".join(word.text for word in words), [rule.meaning.__name__ for rule, _ in found]))
        return found

    monkeypatch.setattr(Rulebook, "best_readings", watched)
    for now, text in MESSAGES:
        reader.read(text, clock_at(now))
    assert overlaps == []


@pytest.mark.slow
def test_reversing_the_rules_changes_no_reading(monkeypatch):
    forwards = [reader.read(text, clock_at(now)) for now, text in MESSAGES]
    monkeypatch.setattr(reader, "_RULES", Rulebook(reader._RULES.rules[::-1]))
    assert [reader.read(text, clock_at(now)) for now, text in MESSAGES] == forwards


@pytest.mark.parametrize(
    ("priority", "meaning"), [(Priority.LOOSE, "first"), (Priority.USUAL, None), (Priority.SPECIAL, "second")]
)
def test_the_higher_priority_wins_and_a_tie_is_declined(priority, meaning):
    book = Rulebook()
    book.fixed("first", "ping")
    book.fixed("second", "ping", priority=priority)
    assert book.read(split("ping"), clock_at()) == meaning
