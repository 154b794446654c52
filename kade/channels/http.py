"""Plain HTTP for the channels, with every failure turned into a ChannelError."""

import logging
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from time import monotonic
from typing import BinaryIO

import httpx

from kade.channels.base import TIMEOUT, ChannelError

_REDIRECTS = 5
_LONGEST_DOWNLOAD = 600
# It logs each URL, and a webhook's or a topic's is a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)


@cache
def tls() -> ssl.SSLContext:
    """Trust certifi's roots, since python.org's macOS build has none of its own. Loading them is slow."""
    return httpx.create_ssl_context()


def client(headers: dict[str, str] | None = None) -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT, headers=headers, verify=tls())


@contextmanager
def reaching(title: str) -> Iterator[None]:
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout):
        raise ChannelError(f"{title} could not be reached.") from None
    except httpx.HTTPError:
        raise ChannelError(f"{title} did not answer.", maybe_sent=True) from None


def refusal(title: str, status: int, retry_after: object = None) -> ChannelError:
    """Return the error for an HTTP status that means the same on every service."""
    if status == 429:
        return ChannelError(f"{title} asked Kade to slow down.", retry_after=seconds(retry_after))
    if status >= 500 or status == 408:
        return ChannelError(f"{title} is having trouble (HTTP {status}).", maybe_sent=True)
    return ChannelError(f"{title} refused the request (HTTP {status}).", permanent=True)


def seconds(retry_after: object) -> float:
    try:
        return float(str(retry_after))
    except ValueError:
        return 10


def same_origin(one: httpx.URL, other: httpx.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def download(
    title: str, url: str, target: BinaryIO, limit: int, *, home: Callable[[httpx.URL], bool], token: str | None = None
) -> None:
    """Save a file. It must start at a URL that `home` accepts, and only such URLs are sent the token."""
    start = httpx.URL(url)
    if not home(start):
        raise ChannelError(f"That file is not stored on {title}, so I didn't fetch it. Upload it.", permanent=True)
    place = start
    with reaching(title), client() as session:
        for _ in range(_REDIRECTS):
            headers = {"Authorization": f"Bearer {token}"} if token and home(place) else {}
            with closing(session.send(session.build_request("GET", place, headers=headers), stream=True)) as response:
                if response.next_request is None:
                    _save(title, response, target, limit)
                    return
                place = response.next_request.url
            if place.scheme != start.scheme:
                break
    raise ChannelError(f"{title} kept redirecting me away from that file.", permanent=True)


def _save(title: str, response: httpx.Response, target: BinaryIO, limit: int) -> None:
    too_big = ChannelError(f"That file is too big: the limit is {limit / 2**20:g} MB.", permanent=True)
    if response.status_code in (403, 404, 410):
        raise ChannelError(f"{title} no longer has that file, or won't share it. Send it again.", permanent=True)
    if not response.is_success:
        raise refusal(title, response.status_code, response.headers.get("retry-after"))
    if int(response.headers.get("content-length", 0)) > limit:
        raise too_big
    written, deadline = 0, monotonic() + _LONGEST_DOWNLOAD
    is_page = "text/html" in response.headers.get("content-type", "")
    for block in response.iter_bytes(2**16):
        if not written and (is_page or block.lstrip().lower().startswith((b"<!doctype html", b"<html"))):
            cause = f"{title} sent a login page instead of the file. “kade doctor” checks the app's permissions."
            raise ChannelError(cause, permanent=True)
        if (written := written + len(block)) > limit:
            raise too_big
        if monotonic() > deadline:
            raise ChannelError(f"{title} was too slow sending the file.")
        target.write(block)
