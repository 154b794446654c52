"""Doses and counts stored in the first format."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

from kade.admin import restoring
from kade.admin.startup import open_runtime
from kade.domain.meds import doses, meds, stock
from kade.models.meds import Dose
from kade.models.messages import Message
from kade.settings import load_settings
from kade.steps import due_work
from tests.ops.populated import FORMATS, START

COUNT = """UPDATE med SET amount = ?, stock_counted = ?, stock_counted_at = '2027-01-12 13:00:00.000000'
           WHERE user_id = ?"""


def test_every_dose_and_count_is_as_it_was_and_an_unclear_amount_is_asked_about_once(
    database_url, home, tmp_path, monkeypatch
):
    released = shutil.copy(FORMATS / "0001.db", tmp_path / "released.db")
    with closing(sqlite3.connect(released)) as old, old:
        old.executemany(COUNT, [("20 XR", 90, "me"), ("10 ml", 100, "sam")])
        old.execute("UPDATE dose SET units = 20, amount = '20 XR' WHERE user_id = 'me'")
        stored = old.execute("SELECT id, name, amount, status, units FROM dose ORDER BY id").fetchall()
    monkeypatch.setenv("KADE_DATABASE_URL", database_url)
    restoring.restore(load_settings(), released, START, running=False)
    runtime = open_runtime(load_settings())
    with closing(runtime.database):
        kept, counts = [], []
        for user_id in ("me", "sam"):
            with runtime.reading(user_id) as scope:
                kept += [(d.id, d.name, d.amount, d.status, d.units) for d in scope.all(scope.select(Dose))]
                counts += [(med.amount, stock.left(scope, med)) for med in meds.every(scope)]
        assert (sorted(kept), counts) == (stored, [("20 XR", 70), ("10 ml", 100)])

        for hours in (3, 25):
            runtime.now = lambda hours=hours: START + timedelta(hours=hours, minutes=1)
            assert due_work.queue_due(runtime)
        with runtime.writing("me") as scope:
            doses.take(scope, doses.awaiting(scope)[0])
            assert stock.left(scope, meds.active(scope)[0]) == 69
        with runtime.reading("sam") as scope:
            [question] = scope.all(scope.select(Message, Message.kind == "refill"))
        assert "one dose of Lexapro 10 ml use?" in question.text
