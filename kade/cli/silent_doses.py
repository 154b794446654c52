"""What `kade setup` and `kade doctor` say about Do Not Disturb hours in Slack."""

from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta

from kade.channels import wiring
from kade.channels.base import Finding, Silence
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.outbox import routing
from kade.models.choices import ChannelName, DoseStatus
from kade.models.meds import Dose
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import Settings
from kade.steps.due_work import user_ids

_AHEAD = timedelta(days=366)
_MEND = "Change the hours in Slack, under Preferences, Notifications, or add pushes with `kade setup ntfy`."


def of_owner(runtime: Runtime) -> Finding | None:
    """Say which of the owner's doses fall in those hours. None if Slack is not set up, or has no such hours."""
    settings = runtime.settings
    if not (settings.slack_bot_token and settings.slack_user_id):
        return None
    with closing(wiring.build(settings, ChannelName.SLACK)) as slack:
        silence = slack.silence(settings.slack_user_id.upper(), runtime.now())
    if silence.hours is None:
        return None
    with runtime.reading(OWNER) as scope:
        text = _hours(scope, silence)
        silent = dict.fromkeys(
            f"{describe.dose_name(dose)} at {describe.hour(scope.clock, dose.due_at)}"
            for dose in _coming(scope)
            if silence.in_daily_hours(dose.due_at)
        )
    text += f", which covers {describe.listed(silent)}." if silent else ". No dose falls in those hours."
    if other := _other_channel(settings):
        return Finding(ChannelName.SLACK, True, f"{text} Kade then uses {other}.")
    return Finding(ChannelName.SLACK, not silent, text, _MEND)


def of_members(runtime: Runtime) -> Iterator[Finding]:
    """One for each member who has only Slack, and a dose in its silent hours. Their meds are not named."""
    if ChannelName.SLACK not in wiring.configured(runtime.settings):
        return
    with closing(wiring.build(runtime.settings, ChannelName.SLACK)) as slack:
        for user_id in sorted(set(user_ids(runtime)) - {OWNER}):
            with runtime.reading(user_id) as scope:
                reached_at, coming = routing.addresses(scope), _coming(scope)
            if not coming or [address.channel for address in reached_at] != [ChannelName.SLACK]:
                continue
            silence = slack.silence(reached_at[0].address, scope.now)
            silent = [describe.hour(scope.clock, dose.due_at) for dose in coming if silence.in_daily_hours(dose.due_at)]
            if silent:
                times = describe.listed(dict.fromkeys(silent))
                text = f"For {user_id}, {_hours(scope, silence)}, which covers what they take at {times}."
                mend = f"They can change the hours in Slack, or you can add pushes: `kade user set {user_id} --ntfy`."
                yield Finding(ChannelName.SLACK, False, text, mend)


def _coming(scope: Scope) -> list[Dose]:
    return [dose for dose in doses.between(scope, scope.now, scope.now + _AHEAD) if dose.status is DoseStatus.PENDING]


def _hours(scope: Scope, silence: Silence) -> str:
    edges = (describe.hour(scope.clock, edge) for edge in silence.hours or ())
    return f"Do Not Disturb keeps Slack silent from {' to '.join(edges)}"


def _other_channel(settings: Settings) -> ChannelName | None:
    configured = wiring.configured(settings)
    if ChannelName.DISCORD in configured and settings.target_user_id:
        return ChannelName.DISCORD
    return ChannelName.NTFY if ChannelName.NTFY in configured else None
