import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from kade.web.sessions import sign_in_link
from tests import needs
from tests.web.serving import serving


@pytest.fixture
def kade(tmp_path):
    with serving(f"sqlite:///{tmp_path / 'kade.db'}") as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    """The headless shell is preferred, since it takes under half the CPU of the whole browser."""
    program = shutil.which("chromium-headless-shell") or needs.program("chromium")
    with sync_playwright() as playwright:
        flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        chromium = playwright.chromium.launch(executable_path=program, args=flags)
        expect.set_options(timeout=15_000)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, kade):
    """Signed in, on Today. A script error or a breach of the content security policy fails the test."""
    faults = []
    with browser.new_context(base_url=kade.url) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.set_default_timeout(20_000)
        tab = context.new_page()
        tab.goto(sign_in_link(kade.runtime, kade.url))
        yield tab
    assert faults == []
