"""Real Chromium, through Playwright. Run by `make test-browser`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from audit.conftest import converse, talk  # noqa: F401
from federation.conftest import checkout, money, till  # noqa: F401
from github.conftest import gh_logins, github  # noqa: F401
from playwright.sync_api import expect, sync_playwright
from quiz.conftest import clone, person, start  # noqa: F401
from screens import settled
from ui.served import serve  # noqa: F401

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    names = filter(None, (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Chromium is not on PATH; install it, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        # No name resolves, so neither a page nor the browser itself can leave this machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--no-proxy-server"])


@pytest.fixture
def tabs(browser):
    """A browser profile. An error, a breach of the CSP or a request to another host fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 760}), []

    def heard(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def asked(request):
        if urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(request.url)

    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", heard)
    context.on("request", asked)
    yield context
    context.close()
    assert faults == []


@pytest.fixture
def console_errors(tabs):
    """Those that a test leaves in the list fail it."""
    errors = []
    tabs.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield errors
    assert errors == []


@pytest.fixture
def visit(tabs, console_errors):
    """Call it with a server of `ken ui`, a screen and its state. It gives the page, once that has loaded."""
    page = tabs.new_page()

    def open_screen(server, screen="/", **state):
        page.goto(server.address_of(screen, **state))
        return settled(page)

    return open_screen
