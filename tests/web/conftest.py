import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.site import running

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site():
    with running() as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, site):
    """No test may meet a script error, a breach of the content policy or a request to another host."""
    clipboard = ["clipboard-read", "clipboard-write"]
    context, faults = browser.new_context(base_url=str(site.base_url), permissions=clipboard), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    opened = context.new_page()
    opened.goto("/")
    yield opened
    context.close()
    assert not faults
