from importlib import import_module

import pytest

from kade.domain.core import names

SAME = [
    ("Buy milk", "buy  the milk!"),
    ("book a check-up", "Book checkup."),
    ("call Sam’s vet", "call sam's vet"),
    ("buy ❤️", "buy ❤"),
]
DIFFERENT = [
    ("learn C#", "learn C++"),
    ("buy 🥛", "buy 🍞"),
    ("pay $1.50", "pay $150"),
    ("pay $50", "pay €50"),
    ("buy vitamin A", "buy vitamin"),
    ("read plan A notes", "read plan notes"),
    ("read pages 1 2", "read pages 12"),
    ("send résumé", "send resume"),
    ("?", "!"),
]


@pytest.mark.parametrize(("one", "other"), SAME + DIFFERENT)
def test_titles_are_duplicates_only_apart_from_case_spacing_articles_and_closing_punctuation(one, other):
    assert (names.key(one) == names.key(other)) == ((one, other) in SAME)


def test_upgraded_todos_and_their_undo_images_get_the_keys_that_new_ones_get():
    migration = import_module("kade.models.migrations.versions.0004_repeats")
    for before, after in SAME + DIFFERENT:
        edit = migration._rekeyed({"before": {"title": before, "key": "old"}, "after": {"title": after}})
        assert (edit["before"]["key"], edit["after"]["key"]) == (names.key(before), names.key(after))


@pytest.mark.parametrize(
    ("name", "found"), [("C#", ["learn C#"]), ("buy 🍞", ["buy 🍞"]), ("learn 🎉", ["learn C#", "learn C++"])]
)
def test_a_sign_or_emoji_in_a_name_picks_between_titles(name, found):
    assert names.best(name, ["learn C#", "learn C++", "buy 🥛", "buy 🍞"], str) == found
