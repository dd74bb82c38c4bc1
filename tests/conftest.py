"""Fixtures that several test files share."""

import functools
import re
import shutil
import signal

import commands
import pytest

# A shell's background job ignores Ctrl-C, and so would every process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def savescum(capsys):
    return functools.partial(commands.savescum, capsys)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a run's page. Whatever a test does with it must cause no error and no request."""
    from playwright.sync_api import expect

    path = tmp_path / "page.html"
    page = browser.new_page(viewport={"width": 1280, "height": 1500}, offline=True)
    errors, requests = [], []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(html, fragment=""):
        path.write_bytes(html)
        page.goto(path.as_uri() + fragment)
        expect(page.locator("#position")).to_contain_text(re.compile("Key|Node"))
        return page

    yield open_page
    page.close()
    assert errors == []
    assert requests == [path.as_uri()]
