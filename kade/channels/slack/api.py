"""Calling Slack's Web API, and what each of its errors means."""

import logging
import re
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from kade.channels import http
from kade.channels.base import TIMEOUT, ChannelError

SILENT = logging.Logger(__name__, logging.CRITICAL + 1)
"""For the SDK, whose log lines quote messages and socket tickets."""
_PAGE = 999
_BAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")
_NOT_POSTED = ("service_unavailable", "request_timeout", "team_added_to_org")
_MAYBE_POSTED = ("internal_error", "fatal_error", "")
_CAUSES = {
    "missing_scope": "The Slack app lacks a permission that Kade needs",
    "channel_not_found": "Slack does not know the member that Kade writes to",
    "user_not_found": "Slack does not know the member that Kade writes to",
    "messages_tab_disabled": "The Slack app's Messages tab is switched off",
}


class SlackError(ChannelError):
    code = ""
    """Slack's name for it."""


class Api:
    def __init__(self, token: str, base_url: str) -> None:
        # The SDK's own retry can post twice.
        self.web = WebClient(token, base_url, int(TIMEOUT), ssl=http.tls(), retry_handlers=[], logger=SILENT)
        self.web.proxy = None  # Left to urllib, which also honours NO_PROXY.

    def call(self, method: str, **arguments: Any) -> SlackResponse:
        try:
            return getattr(self.web, method.replace(".", "_"))(**arguments)  # type: ignore[no-any-return]
        except SlackApiError as error:
            token_name = "SLACK_APP_TOKEN" if "app_token" in arguments else "SLACK_BOT_TOKEN"
            raise _meaning(error.response, token_name) from None
        except URLError:  # urllib raises it only until the request is out.
            raise SlackError("Slack could not be reached.") from None
        except (OSError, HTTPException, ValueError):
            raise SlackError("Slack did not answer.", maybe_sent=True) from None

    def messages(self, method: str, **arguments: Any) -> Iterator[list[dict[str, Any]]]:
        """Yield the messages that a history method returns, a page at a time."""
        cursor = None
        while True:
            response = self.call(method, limit=_PAGE, cursor=cursor, **arguments)
            yield response["messages"]
            paging: dict[str, str] = response.get("response_metadata", {})
            if not (cursor := paging.get("next_cursor")):
                return


def header(response: SlackResponse, name: str) -> str | None:
    return next((str(value) for key, value in response.headers.items() if key.lower() == name), None)


def _meaning(response: SlackResponse, token_name: str) -> SlackError:
    code = str(response.get("error", ""))
    code = code if re.fullmatch(r"[a-z_]{1,50}", code) else ""  # For a page that is not JSON, the SDK quotes it.
    if response.status_code == 429 or code in ("ratelimited", "rate_limited"):
        error = SlackError("Slack asked Kade to slow down.", retry_after=http.seconds(header(response, "retry-after")))
    elif code in _BAD_TOKEN or code == "not_allowed_token_type":
        error = SlackError(f"Slack no longer accepts {token_name} ({code}).", permanent=True)
    elif code in _NOT_POSTED + _MAYBE_POSTED or response.status_code >= 500:
        error = SlackError("Slack is having trouble.", maybe_sent=code not in _NOT_POSTED)
    else:
        error = SlackError(f"{_CAUSES.get(code, 'Slack refused the request')} ({code}).", permanent=True)
    error.code = code
    return error
