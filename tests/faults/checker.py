"""Comparing the user's ledger with what Slack received and what the database file holds. It runs none of Kade."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from tests.faults.traffic import PILLS, TAG, Kind

LOST, TWICE, REPEATED, WRONG = "lost", "changed twice", "repeated on Slack", "wrong"
_ROWS = {"reminder": "text", "todo": "title", "note": "text", "med": "name"}
_TABLES = {Kind.REMINDER: "reminder", Kind.TODO: "todo", Kind.NOTE: "note", Kind.DOSE: "med", Kind.STOCK: "med"}
PROMPTS = ("reminder", "snooze_wake", "dose")


class Finding(NamedTuple):
    verdict: str
    what: str
    tag: str = ""


class Post(NamedTuple):
    at: float
    kind: str | None
    """None if Kade has no record of posting it."""
    text: str


@dataclass
class Evidence:
    errands: list
    acknowledged: set
    posts: list
    texts: dict
    """Of each table's rows, and of the journal's receipts."""
    stock: dict
    taken: list
    unfinished: int


def gather(errands, slack, file):
    acknowledged, transcript = set(slack.acked), list(slack.transcript)
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", timeout=30, uri=True)) as database:

        def column(query):
            return [value for (value,) in database.execute(query)]

        database.execute("BEGIN")
        assert column("PRAGMA quick_check") == ["ok"]
        copies = "SELECT part.value, kind FROM delivery JOIN message ON message.id = message_id, json_each(parts) part"
        kinds = dict(database.execute(copies))
        waiting = (
            "SELECT id FROM inbound WHERE done_at IS NULL UNION ALL SELECT id FROM delivery WHERE next_at NOT NULL"
        )
        return Evidence(
            errands=list(errands),
            acknowledged=acknowledged,
            posts=[Post(float(ts), kinds.get(ts), text) for ts, text in transcript],
            texts={
                table: column(f"SELECT {name} FROM {table}") for table, name in (_ROWS | {"change": "receipt"}).items()
            },
            stock=dict(
                database.execute(
                    "SELECT name, sum(quantity) FROM stockentry JOIN med ON med.id = med_id GROUP BY 1",
                )
            ),
            taken=column("SELECT name FROM dose WHERE status = 'taken'"),
            unfinished=len(column(waiting)),
        )


def check(evidence):
    """Empty when every promise was kept."""
    counts = Counter((table, tag) for table, texts in evidence.texts.items() for text in texts for tag in _tags(text))
    counts.update(("taken", tag) for name in evidence.taken for tag in _tags(name))
    counts.update((f"{post.kind} post", tag) for post in evidence.posts for tag in _tags(post.text))
    findings = [Finding(REPEATED, f"an unrecorded post: {post.text}") for post in evidence.posts if post.kind is None]
    for errand in evidence.errands:
        for names, least, most, excess in _expected(errand, evidence.acknowledged, counts):
            found = sum(counts[name, errand.tag] for name in names)
            if not least <= found <= most:
                what = f"{errand.kind.name}: {found} of {' or '.join(names)}, not {least} to {most}"
                findings.append(Finding(LOST if found < least else excess, what, errand.tag))
        findings += _misjudged(errand, evidence)
    if evidence.unfinished:
        findings.append(Finding(LOST, f"{evidence.unfinished} still in the inbox or the outbox"))
    return findings


def without_details(text):
    """The indented lines under a receipt name other things too, such as the day's other meds."""
    return "\n".join(line for line in text.split("\n") if not line.startswith("  "))


def _tags(text):
    return set(TAG.findall(without_details(text).lower()))


def _expected(errand, acknowledged, counts):
    """What to count, the fewest and the most there may be, and what it means if there are more."""
    kind, heard = errand.kind, len(acknowledged.intersection(errand.presses))
    least, most = errand.messages + heard, errand.messages + len(errand.presses)
    yield ["reply post"], least, most, REPEATED
    if kind is Kind.BY_MODEL:
        # When the model fails the message is kept as a todo, beside whatever its tools had done by then.
        yield ["reminder", "todo"], 1, 2, TWICE
        yield from (([table], 0, 1, TWICE) for table in ("reminder", "todo"))
        most += counts["reminder", errand.tag] * counts["todo", errand.tag]
    else:
        yield [_TABLES[kind]], 1, 1, TWICE
    yield ["change"], least, most, TWICE
    if kind is Kind.DOSE:
        # One that is over two hours late is named in a digest instead.
        yield ["dose post", "digest post"], 1, 2, REPEATED
        yield from (([f"{name} post"], 0, 1, REPEATED) for name in ("dose", "digest", "missed"))
        yield ["follow_up post"], 0, 2, REPEATED
        yield ["taken"], heard, len(errand.presses), TWICE
    elif kind is Kind.TODO:
        owed = int(errand.due is not None)
        yield ["snooze_wake post"], owed, owed, REPEATED
    elif kind in (Kind.REMINDER, Kind.BY_MODEL):
        owed = int(kind is Kind.REMINDER or counts["reminder", errand.tag] > 0)
        yield ["reminder post"], owed, owed, REPEATED
        yield ["follow_up post"], 0, 1, REPEATED


def _misjudged(errand, evidence):
    prompts = [post for post in evidence.posts if post.kind in PROMPTS and errand.tag in post.text.lower()]
    if any(post.at < errand.due - 1 for post in prompts if errand.due):
        yield Finding(WRONG, "it came early", errand.tag)
    if errand.kind is Kind.STOCK:
        stock = sum(count or 0 for name, count in evidence.stock.items() if errand.tag in name.lower())
        if stock != (owed := PILLS * (errand.messages - 1)):
            yield Finding(LOST if stock < owed else TWICE, f"{stock:g} pills in stock, not {owed}", errand.tag)
