"""The built page, in Chromium. `make test-app` builds it and runs these."""

import pytest
from playwright.sync_api import expect, sync_playwright

from host_tests.app.driver import App
from radfan_proof.browser import WIDE, launch_options

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    with playwright.chromium.launch(**launch_options(playwright)) as launched:
        yield launched


@pytest.fixture
def unopened(browser, tmp_path):
    with browser.new_context(viewport=WIDE) as context:
        app = App(context.new_page(), tmp_path)
        yield app
        assert app.complaints == []


@pytest.fixture
def app(unopened):
    return unopened.open()
