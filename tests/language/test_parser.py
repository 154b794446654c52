"""parsing.py stands in for Lark's Earley parser, which is too slow for chat. They must agree."""

import random
from importlib.resources import files

import pytest
from lark import Lark, LarkError, Token
from lark.lexer import Lexer

from kade.language.times import grammar, parsing
from kade.language.times.repeat_tree import RepeatTree
from kade.language.words import split
from tests.language.phrasebook import table


class OneTokenAWord(Lexer):
    def __init__(self, _):
        pass

    def lex(self, text):
        return (Token(parsing.terminal_of(key) or "UNKNOWN", key) for key in text.split())


@pytest.fixture(scope="module")
def earley():
    source = files("kade.language.times").joinpath("times.lark").read_text("utf-8")
    return Lark(source, start="phrase", lexer=OneTokenAWord, maybe_placeholders=False)


def meaning(parse, text):
    try:
        tree = parse(text)
    except LarkError:
        tree = None
    try:
        return RepeatTree().transform(tree) if tree else "no parse"
    except LarkError:
        return "nonsense"


def ours(text):
    return parsing.parse(text.split(), "phrase")


PHRASES = [grammar.for_parsing(split(phrase)) for _, phrase, _ in table("times")[::3]]  # Earley takes 50 ms a phrase.


def test_a_phrase_means_the_same_under_larks_own_parser(earley):
    assert [text for text in PHRASES if meaning(ours, text) != meaning(earley.parse, text)] == []


def test_the_two_parsers_accept_the_same_garbled_phrases(earley):
    chance, words = random.Random(7), " ".join(PHRASES).split()
    garbled = []
    for phrase in chance.sample(PHRASES, 40):
        keys = phrase.split()
        at = chance.randrange(len(keys))
        keys[at : at + chance.randrange(2)] = [chance.choice(words)]
        garbled.append(" ".join(keys))
    refused = [text for text in garbled if meaning(ours, text) == "no parse"]
    assert 0 < len(refused) < len(garbled)
    assert [text for text in garbled if meaning(earley.parse, text) == "no parse"] == refused
