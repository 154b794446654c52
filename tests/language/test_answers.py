import pytest

from kade.language.answers import read_answer

YES_NO = [["yes"], ["no"]]
AM_PM = [["am", "morning", "8:00 am"], ["pm", "afternoon", "evening", "night", "8:00 pm"]]
SAME = [
    ["the same dose", "same", "same one", "no"],
    ["another", "an extra dose", "extra", "a second dose", "a new one"],
]
TODOS = [["call the dentist (todo)"], ["pay the dentist (todo)"], ["book flights (todo)"], ["no", "none"]]
REPLACE = [
    ["replace", "replace it"],
    ["add a time", "add", "add it", "both", "another time"],
    ["no", "neither", "leave it"],
]
TRAVEL = [["move them", "move", "move the meds", "local time"], ["keep them", "keep them on home time", "home", "no"]]


@pytest.mark.parametrize(
    ("options", "picked", "replies"),
    [
        (YES_NO, 0, ["yes", "Yep!", "yeah sure", "ok", "👍", "yes please", "um, yes.", "yes it is", "looks good"]),
        (YES_NO, 1, ["no", "Nope.", "nah", "no thanks", "👎", "don’t"]),
        (AM_PM, 0, ["am", "A.M.", "8am", "in the morning", "the first one", "1", "8 in the morning"]),
        (AM_PM, 1, ["pm", "p.m.", "8pm", "8 PM please", "at night", "evening", "the second one", "I meant pm"]),
        (SAME, 0, ["same", "the same one", "Same dose.", "it's the same", "no, same one", "oh, same"]),
        (SAME, 1, ["another", "another one", "a second dose", "extra", "no, another one", "a different one"]),
        (TODOS, 1, ["2", "number two", "the second one", "pay", "the pay one"]),
        (TODOS, 2, ["flights", "flihgts", "third", "demote book flights", "drop the flights"]),
        (REPLACE, 0, ["replace", "Replace it.", "yes, replace", "replace the old one"]),
        (REPLACE, 1, ["add a time", "add it", "both", "add another time"]),
        (TRAVEL, 0, ["move them", "move my meds", "local time", "move them to local time", "yes move them"]),
        (TRAVEL, 1, ["keep them on home time", "keep", "home time", "keep home time", "keep my meds on home time"]),
    ],
)
def test_a_reply_picks_its_option(options, picked, replies):
    assert {reply: read_answer(reply, options) for reply in replies} == dict.fromkeys(replies, picked)


@pytest.mark.parametrize(
    ("options", "replies"),
    [
        (YES_NO, ["maybe", "yes?", "yes no", "not sure", "yes and remind me at 5", "", "yes " * 100]),
        (AM_PM, ["yes", "8", "9pm", "not am", "am or pm", "maybe pm"]),
        (SAME, ["yes", "ok", "not another", "no another", "another?", "I think another"]),
        (TODOS, ["dentist", "9", "buy milk", "flights done", "keep the flights"]),
        (TRAVEL, ["don't move them", "move lexapro to 9"]),
    ],
)
def test_a_doubtful_reply_picks_nothing(options, replies):
    assert {reply: read_answer(reply, options) for reply in replies} == dict.fromkeys(replies)
