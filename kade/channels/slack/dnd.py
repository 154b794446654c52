"""Slack's Do Not Disturb: a post succeeds, and the phone stays silent."""

from datetime import datetime, timedelta

from kade.channels.base import ChannelError, Silence
from kade.channels.slack.api import Api
from kade.channels.slack.events import instant

_FRESH = timedelta(minutes=1)


def read(api: Api, member: str) -> Silence:
    status = api.call("dnd.info", user=member)
    start, end = status.get("next_dnd_start_ts"), status.get("next_dnd_end_ts")
    hours = (instant(start), instant(end)) if status.get("dnd_enabled") and start and end and start < end else None
    paused_until = status.get("snooze_enabled") and status.get("snooze_endtime")
    return Silence(hours, instant(paused_until) if paused_until else None)


class Watch:
    """Asks at most once a minute for each member. If Slack will not say, its last answer stands."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._known: dict[str, tuple[datetime, Silence]] = {}

    def silence(self, member: str, now: datetime) -> Silence:
        asked_at, silence = self._known.get(member, (None, Silence()))
        if asked_at is not None and abs(now - asked_at) < _FRESH:
            return silence
        try:
            silence = read(self._api, member)
        except ChannelError as error:
            # An app made without the dnd:read scope is refused, and works as if there were no such hours.
            silence = Silence() if error.permanent else silence
        self._known[member] = now, silence
        return silence
