"""python.org's macOS build has no system certificates, so every client must bring certifi's."""

import ssl
import subprocess

import certifi
import pytest

from kade.channels import http, setup
from kade.settings import checked
from tests import needs
from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer


@pytest.mark.parametrize("service", [SlackServer, DiscordServer])
def test_a_server_is_trusted_when_certifi_alone_vouches_for_it(service, tmp_path, monkeypatch):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=local"
    command = [needs.program("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", key, "-out", cert], check=True, capture_output=True)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(http, "tls", http.tls.__wrapped__)
    server = service()
    server.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server.tls.load_cert_chain(cert, key)
    with server:
        settings = checked(tmp_path, {name.lower(): value for name, value in server.env.items()})
        assert not setup.check(settings)[0].ok
        monkeypatch.setattr(certifi, "where", lambda: str(cert))
        assert all(found.ok for found in setup.check(settings))
