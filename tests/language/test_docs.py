import re
from pathlib import Path

from kade.language.reader import read, read_when
from tests.language.phrasebook import clock_at

PAGE = Path(__file__).parents[2].joinpath("docs", "reference", "phrases.md").read_text("utf-8")


def rows_under(*headings):
    """The examples in the first column of each row."""
    sections = [PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0] for heading in headings]
    rows = [re.findall("`(.+?)`", cell) for section in sections for cell in re.findall(r"(?m)^\| (`.+?`) \|", section)]
    assert rows
    return rows


def test_every_time_in_the_manual_is_read():
    assert [phrase for row in rows_under("Times") for phrase in row if not read_when(phrase, clock_at())] == []


def test_the_examples_in_a_row_of_the_manual_all_mean_one_kind_of_thing():
    for row in rows_under("Reminders and todos", "Meds", "Doses", "Everything else"):
        intents = [read(text, clock_at()) for text in row]
        assert all(intents), row
        assert len(set(map(type, intents))) == 1, row


def test_what_the_manual_says_is_declined_is_declined():
    assert [text for row in rows_under("What is declined") for text in row if read(text, clock_at())] == []
