"""Fixtures that several test files share."""

import functools
import shutil

import commands
import pytest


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
