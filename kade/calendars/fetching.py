"""Downloading a calendar from its secret address. No error or log line holds any part of that address."""

import ipaddress
import logging
import re
import socket
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from time import monotonic

import httpx

from kade.calendars.errors import MAX_BYTES, BadCalendar, too_big

_REDIRECTS = 5
_TIMEOUT_SECONDS = 30
_LONGEST_SECONDS = 120
_HOST = re.compile(rb"[\w.:-]+")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_HEADERS = {"Accept": "text/calendar, */*;q=0.5", "Accept-Encoding": "gzip", "User-Agent": "Kade"}
for _library in ("httpx", "httpcore"):
    logging.getLogger(_library).setLevel(logging.WARNING)  # They log addresses and redirects.


@dataclass(frozen=True)
class Version:
    """What the server said of a copy, with which to ask whether it has changed."""

    etag: str = ""
    last_modified: str = ""

    def headers(self) -> dict[str, str]:
        asked = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in asked.items() if value and value.isascii()}


@dataclass(frozen=True)
class Download:
    data: bytes
    version: Version


def _parsed(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        if _HOST.fullmatch((url := httpx.URL(address)).raw_host) and (url.port or 0) < 2**16:
            return url
    raise BadCalendar("That is not a web address.")


def fetch(address: str, known: Version, *, private_allowed: bool) -> Download | None:
    """None if it has not changed since the `known` version."""
    url = _parsed(address)
    try:
        if url.scheme not in ("webcal", "webcals"):
            return _follow(url, known, private_allowed)
        try:
            return _follow(url.copy_with(scheme="https"), known, private_allowed)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            # A server at home may have no certificate. Across the internet the secret never goes in the clear.
            if url.scheme == "webcals" or not private_allowed or any(map(_is_public, _resolve(url))):
                raise
            return _follow(url.copy_with(scheme="http"), known, private_allowed)
    except (httpx.RemoteProtocolError, httpx.ReadError, zlib.error):
        raise BadCalendar("The calendar's download was cut off.") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError):
        raise BadCalendar("The calendar's server could not be reached.") from None


def _follow(url: httpx.URL, known: Version, private_allowed: bool) -> Download | None:
    deadline = monotonic() + _LONGEST_SECONDS
    for _ in range(_REDIRECTS + 1):
        # A proxy would look the name up again, so only the owner's calendars use one.
        with httpx.Client(timeout=_TIMEOUT_SECONDS, headers=_HEADERS, trust_env=private_allowed) as client:
            send = _send if private_allowed else _send_to_public
            with closing(send(client, url, known.headers())) as response:
                if not response.has_redirect_location:
                    return _download(response, known, deadline)
                url = url.join(response.headers["location"])
        if url.scheme not in ("http", "https"):
            break
    raise BadCalendar("The calendar's server kept redirecting, and never sent it.")


def _send(client: httpx.Client, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
    return client.send(client.build_request("GET", url, headers=headers), stream=True)


def _send_to_public(client: httpx.Client, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
    """Connects to the very address that was checked, so that the name cannot be made to point elsewhere meanwhile."""
    addresses = _resolve(url)
    if not all(map(_is_public, addresses)):
        raise BadCalendar("That address leads to a private network, which only the owner's calendars may.")

    def send_to(address: str) -> httpx.Response:
        request = client.build_request("GET", url, headers=headers, extensions={"sni_hostname": url.raw_host.decode()})
        request.url = url.copy_with(host=address)
        return client.send(request, stream=True)

    for address in addresses[:-1][:3]:
        try:
            return send_to(address)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return send_to(addresses[-1])


def _resolve(url: httpx.URL) -> list[str]:
    found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    return [*dict.fromkeys(str(entry[4][0]) for entry in found)]


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        # Some IPv6 addresses only wrap an IPv4 one.
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return _is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _download(response: httpx.Response, known: Version, deadline: float) -> Download | None:
    status, headers = response.status_code, response.headers
    if status == 304 and known.headers():
        return None
    if status in (401, 403, 404, 410):
        raise BadCalendar(f"The calendar's server refused the address (HTTP {status}). It may have been reset.")
    if status != 200:
        raise BadCalendar(f"The calendar's server is having trouble (HTTP {status}).")
    if int(headers.get("content-length", 0)) > MAX_BYTES:
        raise too_big()
    # Unpacked here, with a ceiling, because a few compressed bytes can stand for gigabytes.
    unpacker = zlib.decompressobj(wbits=31) if headers.get("content-encoding", "").lower() == "gzip" else None
    data = bytearray()
    for block in response.iter_raw():
        data += unpacker.decompress(block, MAX_BYTES + 1 - len(data)) if unpacker else block
        if len(data) > MAX_BYTES:
            raise too_big()
        if monotonic() > deadline:
            raise BadCalendar("The calendar's server was too slow.")
    return Download(bytes(data), Version(headers.get("etag", "")[:500], headers.get("last-modified", "")[:100]))
