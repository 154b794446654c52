"""Amounts, as people write them."""

import pytest

from kade.models.amounts import Amount


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        *[(text, "", 1) for text in ("", "20 XR", "5/325", "5/325 tablet", "10mg", "0,5 mg", "20 tablet", "50")],
        *[(text, "", 1.5) for text in ("1 1/2 tablets", "1½ tabs", "1,5 Tablets", "one and a half pills", "1-1/2 tab")],
        *[(text, "", 0.5) for text in ("half a tablet", "1/2 tab", "½ pill", "half", "half a 10mg", ".5 tablet")],
        *[(text, "", 2) for text in ("2 gummies", "2 x 10mg", "10mg x2", "two 10 mg caps", "2x", "400 mg (2 tablets)")],
        *[(text, "", None) for text in ("10 ml", "2", "8 units", "1 spoon")],
        ("2 x 10mg", "mg", 20),
        ("0,5 mg", "mcg", 500),
        ("1,000 mg", "g", 1),
        ("0,125 mg", "mg", 0.125),
        ("10 ml", "ml", 10),
        ("2 tsp", "ml", 10),
        ("7.5 ml of 250mg/5ml", "ml", 7.5),
        ("250 mg", "ml", None),
        ("2 puffs", "puff", 2),
        ("2 puffs", "dose", 1),
        ("2 puffs", "bottle", None),
        ("2 tablets", "pill", 2),
    ],
)
def test_an_amount_says_how_much_of_the_stock_it_is_or_that_it_cannot(text, unit, expected):
    assert Amount.read(text).in_unit(unit) == expected
    assert Amount.read(text).text == text


@pytest.mark.parametrize(
    ("said", "usual", "shown", "times"),
    [("3x", "200 mg", "3 x 200 mg", 3), ("half", "10mg", "0.5 x 10mg", 0.5), ("3x", "2 tablets", "3 tablets", 1.5)],
)
def test_a_bare_count_is_of_what_the_usual_dose_is_made_of(said, usual, shown, times):
    amount = Amount.read(said).given(Amount.read(usual))
    assert (amount.text, amount.times(Amount.read(usual))) == (shown, times)
