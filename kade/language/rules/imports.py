"""Asking to import. The file itself is not a message."""

from kade.language.intents.common import Intent
from kade.language.intents.lists import WantsImport
from kade.language.rulebook import Mood, Priority, Rulebook

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_THINGS = "[old] (file | files | list | lists | todos | export | backup | csv | habits | meds)"
_WHAT = f"it | this | these | them | [this | these | my | a] {_THINGS}"

rule.fixed(
    WantsImport(),
    f"[how (do | can) i | i want to | continue [the]] import [{_WHAT}]",
    f"(heres | here is | here are) my {_THINGS}",
    mood=Mood.QUESTION,
)
