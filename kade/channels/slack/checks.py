"""What `kade doctor` asks Slack."""

from functools import partial

from kade.channels.base import ChannelError, Finding
from kade.channels.slack.api import Api, header
from kade.channels.slack.manifest import FILE, OPTIONAL_SCOPES, SCOPES
from kade.models.choices import ChannelName
from kade.settings import Settings

_finding = partial(Finding, ChannelName.SLACK)
_BOT_TOKEN = "Copy the Bot User OAuth Token (xoxb-...) from the app's OAuth & Permissions page into SLACK_BOT_TOKEN."
_APP_TOKEN = "Under Basic Information, make an App-Level Token (xapp-...) with connections:write: SLACK_APP_TOKEN."
_PAIR = "Run “kade setup” and send Kade the code it shows."


def run(api: Api, settings: Settings) -> list[Finding]:
    try:
        identity = api.call("auth.test")
    except ChannelError as error:
        return [Finding.failure(ChannelName.SLACK, error, _BOT_TOKEN)]
    if not identity.get("bot_id"):
        return [_finding(False, "SLACK_BOT_TOKEN is not a bot's token.", _BOT_TOKEN)]
    findings = [_finding(True, f"The bot token works, in {identity.get('team')}.")]
    return [*findings, *_scopes(header(identity, "x-oauth-scopes")), _socket(api, settings), _owner(api, settings)]


def _scopes(granted: str | None) -> list[Finding]:
    missing = SCOPES - set(granted.replace(" ", "").split(",")) if granted is not None else frozenset()
    mend = f"At https://api.slack.com/apps, replace its App Manifest with {FILE}, then reinstall it under Install App."
    if missing - OPTIONAL_SCOPES:
        return [_finding(False, f"The app lacks these scopes: {', '.join(sorted(missing))}.", mend)]
    if missing:
        text = "The app is from an earlier manifest. It works, but has no Home tab and cannot see Do Not Disturb hours."
        return [_finding(True, text, mend)]
    return []


def _socket(api: Api, settings: Settings) -> Finding:
    if settings.slack_app_token is None:
        return _finding(False, "SLACK_APP_TOKEN is not set, so Kade cannot hear you.", _APP_TOKEN)
    try:
        api.call("apps.connections.open", app_token=settings.slack_app_token.get_secret_value())
    except ChannelError as error:
        return Finding.failure(ChannelName.SLACK, error, _APP_TOKEN)
    return _finding(True, "The app token works.")


def _owner(api: Api, settings: Settings) -> Finding:
    if settings.slack_user_id is None:
        return _finding(False, "SLACK_USER_ID is not set, so Kade answers nobody.", _PAIR, unpaired=True)
    try:
        member = api.call("users.info", user=settings.slack_user_id.upper())["user"]
    except ChannelError as error:
        return Finding.failure(ChannelName.SLACK, error, _PAIR, unpaired=True)
    if member.get("is_bot"):
        return _finding(False, "SLACK_USER_ID is a bot's id, not yours.", _PAIR, unpaired=True)
    return _finding(True, f"The owner is {member.get('real_name') or member.get('name')}.")
