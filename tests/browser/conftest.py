import os

import pytest
from driving import CHROMIUM, chromium, new_page, serve
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def url(browser):
    with serve() as (address, _):
        yield address


@pytest.fixture
def page(browser, url):
    """A new visitor. The test fails if the page throws, shows an exception or calls out."""
    visitor, faults = new_page(browser), []
    local = (url, "blob:", "data:")
    visitor.on("pageerror", faults.append)
    visitor.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield visitor
    faults += visitor.get_by_test_id("stException").all_inner_texts()
    visitor.context.close()
    assert not faults
