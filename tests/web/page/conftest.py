"""The page in headless Chromium. With FACTWISE_SCREENSHOTS set, tests save pictures there."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from factwise.web.app import make_app
from factwise.web.guard import Access
from serving import in_thread


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install chromium to test the page")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(viewport={"width": 1200, "height": 760})


@pytest.fixture
def url(predictors, kb):
    """With tiny models, whose verdicts mean nothing, but for a sentence that is copied."""
    with in_thread(make_app(predictors, kb, Access())) as own:
        yield own


@pytest.fixture
def page(context):
    """A script's error fails the test, as does a request to a host that it did not open."""
    page, faults, hosts = context.new_page(), [], set()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda request: hosts.add(request.url.removeprefix("blob:").split("/")[2]))
    yield page
    page.close()
    assert faults == []
    assert len(hosts) == 1


@pytest.fixture
def hold(page):
    """Holds the next request to a route. The function that it returns lets it go on, or fail."""

    def start(pattern):
        held = []
        page.route(pattern, lambda route: held.append(route), times=1)

        def finish(error=None):
            while not held:
                page.wait_for_timeout(10)
            held[0].fulfill(status=503, json={"error": error}) if error else held[0].continue_()

        return finish

    return start


@pytest.fixture
def picture(page):
    def save(name):
        if folder := os.environ.get("FACTWISE_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)

    return save
