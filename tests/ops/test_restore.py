"""What a restore must not go back on, and what it says first."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from kade.admin import backups, restoring
from kade.admin.startup import open_runtime
from kade.domain.meds import doses
from kade.domain.outbox import inbox, outbox, routing
from kade.domain.people import spend
from kade.domain.reminders import reminders
from kade.domain.todos import todos
from kade.models.choices import ChannelName
from kade.models.meds import Dose, Med
from kade.models.usage import ModelCall
from kade.settings import load_settings
from kade.steps import due_work, inbound
from tests.ops.populated import START, populate, rows


def hear(runtime, name, text):
    """As a listener does, live or from history."""
    with runtime.writing("me") as scope:
        stored = inbox.receive(scope, ChannelName.SLACK, name, text)
    inbound.answer(runtime, stored.id)


def restore(runtime, file):
    restoring.restore(runtime.settings, Path(file), runtime.now(), running=True)


def test_an_answered_message_is_not_acted_on_again_and_an_unanswered_one_is_not_lost(household, kade):
    hear(household, "1", "add med Vyvanse at 9am daily")
    backup = kade("backup").stdout.strip()
    hear(household, "2", "todo buy milk")
    hear(household, "3", "undo")
    with household.writing("me") as scope:
        inbox.receive(scope, ChannelName.SLACK, "4", "todo buy jam")
    restore(household, backup)
    hear(household, "3", "undo")
    with household.reading("me") as scope:
        assert [med.active for med in scope.all(scope.select(Med, Med.name == "Vyvanse"))] == [True]
        assert [row.text for row in inbox.waiting(scope.session)] == ["todo buy jam"]


def test_a_dose_taken_since_the_backup_is_not_asked_for_again(household, kade):
    backup = kade("backup").stdout.strip()
    household.now = lambda: START + timedelta(days=1, hours=1)
    due_work.queue_due(household)
    with household.writing("me") as scope:
        doses.take(scope, taken := doses.awaiting(scope)[0])
    restore(household, backup)
    due_work.queue_due(household)
    with household.reading("me") as scope:
        assert [dose.status for dose in scope.all(scope.select(Dose, Dose.due_at == taken.due_at))] == ["taken"]


def test_money_spent_since_the_backup_still_counts(runtime, kade):
    backup = kade("backup").stdout.strip()
    tokens = dict.fromkeys(("input_tokens", "cache_write_tokens", "cache_read_tokens", "output_tokens"), 1)
    with runtime.writing("me") as scope:
        scope.add(ModelCall(user_id="me", at=scope.now, purpose="chat", model="any", cost=3, **tokens))
    restore(runtime, backup)
    with runtime.reading("me") as scope:
        assert spend.month(scope).cost == 3


def access(runtime, user_id):
    with runtime.reading(user_id) as scope:
        return scope.user.token, [address.address for address in routing.addresses(scope)]


def test_a_removed_members_data_comes_back_and_their_access_does_not(household, kade):
    backup = kade("backup").stdout.strip()
    kade("user", "remove", "sam", "--yes")
    assert "sam was removed since" in kade("restore", backup).stdout
    token, addresses = access(household, "sam")
    assert (token != "token-of-sam", addresses) == (True, [])
    assert "Stamps for sam" in kade("export", "--user", "sam").stdout


def test_access_stays_revoked_and_old_messages_unread_when_the_database_itself_is_lost(runtime, kade, home):
    populate(runtime)
    backup = Path(kade("backup").stdout.strip())
    kade("user", "remove", "sam", "--yes")
    kade("user", "rotate", "me")
    runtime.database.close()
    for file in home.glob("kade.db*"):
        file.unlink()
    restoring.restore(runtime.settings, backup, later := START + timedelta(days=3), running=False)
    with closing((restored := open_runtime(load_settings())).database):
        assert access(restored, "me")[0] != "token-of-me"
        assert access(restored, "sam")[0] != "token-of-sam" and access(restored, "sam")[1] == []
        with restored.reading("me") as scope:
            assert routing.addresses(scope)[0].added_at == later


def test_what_a_restore_takes_away_is_named_before_and_after(runtime, kade):
    populate(runtime)
    backup = kade("backup").stdout.strip()
    with runtime.writing("me") as scope:
        reminders.add(scope, "renew the \x1b[2Jpassport", START + timedelta(days=9))
    with runtime.writing("sam") as scope:
        todos.add(scope, "a private errand")
    kade("user", "add", "kim")
    before = rows(runtime.database)
    preview = kade("restore", backup, "--dry-run").stdout
    assert rows(runtime.database) == before
    assert all(words in preview for words in ("passport", "sam loses 1 change", "kim was added"))
    assert "errand" not in preview and "\x1b" not in preview
    assert preview in kade("restore", backup).stdout
    with runtime.reading("sam") as scope:
        assert "a private errand" in outbox.recent(scope, 1)[0].text


@pytest.mark.parametrize("damage", ["DROP TABLE reminder", "ALTER TABLE note DROP COLUMN created_at"])
def test_a_backup_with_a_part_missing_is_refused(damage, runtime, kade):
    before, file = rows(runtime.database), kade("backup").stdout.strip()
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(damage)
    assert "not a whole backup" in kade("restore", file, status=1).stderr
    assert rows(runtime.database) == before
    assert backups.existing(runtime.settings) == [Path(file)]
