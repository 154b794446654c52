"""What `kade setup` and `kade doctor` say about the owner's Do Not Disturb hours in Slack."""

from contextlib import closing
from datetime import timedelta

from kade.channels import wiring
from kade.channels.base import Finding
from kade.domain.core import describe
from kade.domain.meds import doses
from kade.models.choices import ChannelName, DoseStatus
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import Settings

_AHEAD = timedelta(days=366)
_MEND = "Change the hours in Slack, under Preferences, Notifications, or add pushes with `kade setup ntfy`."


def finding(runtime: Runtime) -> Finding | None:
    """None if Slack is not set up, or has no such hours."""
    settings = runtime.settings
    if not (settings.slack_bot_token and settings.slack_user_id):
        return None
    with closing(wiring.build(settings, ChannelName.SLACK)) as slack:
        silence = slack.silence(settings.slack_user_id.upper(), runtime.now())
    if silence.hours is None:
        return None
    with runtime.reading(OWNER) as scope:
        hours = " to ".join(describe.hour(scope.clock, edge) for edge in silence.hours)
        silent = dict.fromkeys(
            f"{describe.dose_name(dose)} at {describe.hour(scope.clock, dose.due_at)}"
            for dose in doses.between(scope, scope.now, scope.now + _AHEAD)
            if dose.status is DoseStatus.PENDING and silence.in_daily_hours(dose.due_at)
        )
    text = f"Do Not Disturb keeps Slack silent from {hours}"
    text += f", which covers {describe.listed(silent)}." if silent else ". No dose falls in those hours."
    if other := _other_channel(settings):
        return Finding(ChannelName.SLACK, True, f"{text} Kade then uses {other}.")
    return Finding(ChannelName.SLACK, not silent, text, _MEND)


def _other_channel(settings: Settings) -> ChannelName | None:
    configured = wiring.configured(settings)
    if ChannelName.DISCORD in configured and settings.target_user_id:
        return ChannelName.DISCORD
    return ChannelName.NTFY if ChannelName.NTFY in configured else None
