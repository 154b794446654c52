import pytest

from kade.domain.outbox import routing
from kade.domain.people import users
from tests.ops.populated import rows


@pytest.fixture
def connected(monkeypatch, closed):
    """Setting an address calls no service."""
    closed = f"http://{closed}"
    values = {"SLACK_BOT_TOKEN": "xoxb-1", "SLACK_USER_ID": "U0OWNER", "SLACK_API_URL": closed, "NTFY_BASE_URL": closed}
    for name, value in values.items():
        monkeypatch.setenv(name, value)


def _holder(runtime, token):
    with runtime.database.read() as session:
        user = users.with_token(session, token.strip())
    return user and user.id


def _listed(kade):
    return [line.split(maxsplit=2) for line in kade("user", "list").stdout.splitlines()]


def test_token_prints_the_owners_token_alone_until_it_is_rotated(runtime, kade):
    old = kade("token").stdout
    assert (_holder(runtime, old), kade("token").stdout) == ("me", old)
    new = kade("user", "rotate").stdout
    assert (_holder(runtime, old), _holder(runtime, new), kade("token").stdout) == (None, "me", new)


def test_member_has_their_own_token_zone_and_channels(connected, runtime, kade):
    added = kade("user", "add", " Sam", "--timezone", "europe/berlin", "--slack", "u0sam", "--ntfy", "--first", "ntfy")
    assert _holder(runtime, added.stdout) == "sam"
    assert _listed(kade)[1] == ["sam", "Europe/Berlin", "ntfy, slack"]
    with runtime.reading("sam") as scope:
        topic, slack = (address.address for address in routing.addresses(scope))
    assert slack == "U0SAM"
    assert topic in added.stderr
    assert topic not in kade("user", "list").stdout
    kade("user", "set", "sam", "--drop", "ntfy", "--timezone", "Asia/Tokyo")
    assert _listed(kade)[1] == ["sam", "Asia/Tokyo", "slack"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["me"], "already"),
        (["../sam"], "letters from a to z"),
        (["sam", "--timezone", "Mars"], "not a time zone"),
        (["sam", "--ntfy", "--slack", "@sam"], "member id"),
        (["sam", "--slack", "U0OWNER"], "another member"),
        (["sam", "--discord", "123"], "kade setup"),
        (["sam", "--ntfy", "--first", "slack"], "does not use slack"),
    ],
)
def test_refused_member_is_not_half_added(arguments, cause, connected, kade):
    assert cause in kade("user", "add", *arguments, status=1).stderr
    assert [row[0] for row in _listed(kade)] == ["me"]


def test_removing_a_member_deletes_all_their_rows_and_nobody_elses(household, kade):
    before = rows(household.database)
    assert "--yes" in kade("user", "remove", "sam", status=1).stderr
    assert "cannot be removed" in kade("user", "remove", "me", "--yes", status=1).stderr
    assert rows(household.database) == before
    kade("user", "remove", "sam", "--yes")
    owners = {name: [row for row in found if getattr(row, "user_id", row[0]) == "me"] for name, found in before.items()}
    assert rows(household.database) == owners


def test_new_zone_moves_no_dose(household, kade):
    before = rows(household.database)["dose"]
    assert "Meds stay on America/Chicago time" in kade("user", "set", "sam", "--timezone", "Asia/Tokyo").stdout
    assert {dose.due_at for dose in before} <= {dose.due_at for dose in rows(household.database)["dose"]}
