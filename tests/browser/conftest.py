import os

import harness
import pytest
from driver import App
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if harness.chromium_path() is None and not os.environ.get("CI"):
        pytest.skip("Chromium or Chrome is not on PATH, and ANNEAL_LAB_BROWSER is not set")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.Server() as server:
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile. No page may raise, or call on another host."""
    apps = []

    def visit(url, player=True, **options):
        apps.append(App(browser, url, player, **options))
        return apps[-1]

    yield visit
    for app in apps:
        app.close()


@pytest.fixture
def open_app(server, visit):
    return lambda path="/", **options: visit(server.url + path, **options)
