"""Comparing the user's ledger with what the channels showed and what the tables hold. It runs none of Kade's logic."""

import re
from collections import Counter
from datetime import timedelta

from sqlalchemy import text
from sqlmodel import select

from kade.models.choices import ChannelName, DoseStatus
from kade.models.meds import Dose
from kade.models.users import User
from tests.faults.checker import LOST, REPEATED, TWICE, WRONG, Finding, without_details
from tests.faults.simulation.user import Kind

_TAG = re.compile(r"\b([a-z]{3})\1([a-z]{3})\2\b")
_COLUMNS = {Kind.REMINDER: "text", Kind.NOTE: "text", Kind.TODO: "title", Kind.MED: "name", Kind.HABIT: "title"}
_PROMPTS = {Kind.REMINDER: ("reminder",), Kind.HABIT: ("habit",), Kind.MED: ("dose", "digest")}
_SECOND, _PUNCTUAL, _DAY = timedelta(seconds=1), timedelta(seconds=30), timedelta(days=1)


def _tags(words):
    return {found[0] for found in _TAG.finditer(words.lower())}


def _column(database, query):
    with database.engine.connect() as connection:
        return list(connection.scalars(text(query)))


def rows(database):
    """How many rows of each table hold each tag."""
    found = {kind: _column(database, f"SELECT {column} FROM {kind}") for kind, column in _COLUMNS.items()}
    return Counter((kind, tag) for kind, texts in found.items() for words in texts for tag in _tags(words))


def clock_is_behind(database, now):
    with database.read() as session:
        reached = session.exec(select(User.clock_reached)).one()
    return reached is not None and reached > now + timedelta(minutes=2)


def check(episode):
    """Empty when every promise was kept."""
    everything = [post for service in episode.services.values() for post in service.posts]
    posts = [post for post in everything if post.channel is not ChannelName.WEBHOOK]
    counts, findings = rows(episode.database), []
    with episode.database.read() as session:
        doses = session.exec(select(Dose).where(Dose.status != DoseStatus.CANCELLED)).all()
    declined = {post.part.key for post in posts if post.part.kind == "reply" and "No changes" in post.part.text}
    unheard = [one for one in episode.user.errands if one.spoken and not _about(one, posts) and not one.rolled_back]
    if len(unheard) > len(declined) and not episode.upheavals:
        findings.append(Finding(LOST, f"{len(unheard)} memos came to nothing, and {len(declined)} were declined"))
    for errand in episode.user.errands:
        own, stored = _about(errand, posts), counts[errand.kind, errand.tag]
        verdicts = [*_stored_once(errand, stored, own, errand in unheard)]
        if stored:
            verdicts += _prompted(episode, errand, own)
        if stored and errand.kind is Kind.MED:
            verdicts += _on_record(episode, errand, own, [dose for dose in doses if dose.name.lower() == errand.tag])
        findings += [Finding(verdict, f"{errand.kind}: {what}", errand.tag) for verdict, what in verdicts]
    return [*findings, *_channels_kept_their_word(everything), *_nothing_is_left(episode)]


def _about(errand, posts):
    return [post for post in posts if errand.tag in _tags(without_details(post.part.text))]


def _stored_once(errand, stored, posts, unheard):
    if errand.rolled_back:
        if stored:
            yield TWICE, "it was carried out again after a restore"
        if not any("restored" in post.part.text or post.part.kind == "digest" for post in posts):
            yield LOST, "a restore took it away unsaid"
    elif stored != 1 and not (unheard and stored == 0):
        yield (TWICE if stored else LOST), f"{stored} rows"
    elif stored and not any(post.part.kind == "reply" for post in posts):
        yield LOST, "it got no reply"


def _prompted(episode, errand, posts):
    """Each occurrence is raised once it is due. In the calm that is on time and just once."""
    prompts = [post for post in posts if post.part.kind in _PROMPTS.get(errand.kind, ())]
    occurrences = errand.occurrences(episode.fate.time - _PUNCTUAL)
    for due in occurrences:
        after = [post for post in prompts if post.at >= due - _SECOND]
        answered_early = errand.pressed and any(post.at < due for post in prompts)
        if not (after or answered_early):
            yield LOST, f"nothing was sent for {due:%d %H:%M %Z}"
        elif due > episode.calm_from and not answered_early:
            times = _most_on_a_channel(post for post in after if post.at < due + _DAY / 2)
            if after[0].at > due + _PUNCTUAL and min(post.at for post in after) > due + _PUNCTUAL:
                yield WRONG, f"the one for {due:%d %H:%M %Z} was late, long after the last fault"
            if times > 1:
                yield REPEATED, f"the one for {due:%d %H:%M %Z} came {times} times"
    if errand.due and not any(at >= errand.sent_at - 2 * timedelta(minutes=1) for at in episode.upheavals):
        if any(post.at < errand.due - _SECOND for post in prompts):
            yield WRONG, "it came early"
        if _most_on_a_channel(prompts) > 1:
            yield REPEATED, "it was raised twice"


def _most_on_a_channel(posts):
    """Two channels may each get one: until a failed channel has taken a message again, the next gets it too."""
    distinct = {(post.channel, post.part.key) for post in posts}
    return max(Counter(channel for channel, _ in distinct).values(), default=0)


def _on_record(episode, errand, posts, doses):
    due = sorted(dose.due_at for dose in doses if dose.due_at <= episode.fate.time)
    if due != (owed := errand.occurrences(episode.fate.time)):
        yield (LOST if len(due) < len(owed) else WRONG), f"{len(due)} doses on record, for {len(owed)} owed"
    # A prompt from a clock that was weeks ahead is for a dose that cannot be taken yet, and the reply says so.
    refused = sum(post.part.kind == "reply" and "over a day away" in post.part.text for post in posts)
    if len(errand.answered_at) > refused and not any(dose.status is DoseStatus.TAKEN for dose in doses):
        yield LOST, "Taken was acknowledged, and no dose is taken"


def _channels_kept_their_word(posts):
    on_slack = Counter(post.part.key for post in posts if post.channel is ChannelName.SLACK)
    yield from (Finding(REPEATED, f"{count} copies of one post") for count in on_slack.values() if count > 1)
    for post in posts:
        if post.channel is ChannelName.WEBHOOK and _tags(f"{post.part.text} {post.part.items}"):
            yield Finding(WRONG, "the user's words are on the webhook")


def _nothing_is_left(episode):
    if waiting := _column(episode.database, "SELECT id FROM inbound WHERE done_at IS NULL"):
        yield Finding(LOST, f"{len(waiting)} messages are still unanswered")
    replies = "SELECT inbound_id FROM message WHERE inbound_id IS NOT NULL GROUP BY inbound_id HAVING count(*) > 1"
    if twice := _column(episode.database, replies):
        yield Finding(TWICE, f"{len(twice)} messages were answered twice")
