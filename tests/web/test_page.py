"""The page in headless Chromium. With FACTWISE_SCREENSHOTS set, it saves pictures there."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from serving import served

TOKEN = "sesame"
MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install chromium to test the page")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def url(tmp_path_factory, shipped):
    for name in ("nli", "qa"):  # So that the server finds them exported.
        shipped(name)
    with served("--kb", tmp_path_factory.mktemp("page") / "kb.db", "--token", TOKEN) as (own, _):
        yield own


@pytest.fixture
def page(browser, url):
    page = browser.new_page(viewport={"width": 1100, "height": 720})
    faults = []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    page.goto(url)
    page.get_by_label("This server needs its token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator(".now .headline")).to_be_visible()
    yield page
    assert faults == []
    page.close()


def picture(page, name):
    if folder := os.environ.get("FACTWISE_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def test_a_fact_changes_the_verdict_until_it_is_off_or_deleted(page):
    now = page.locator(".now .headline")
    first = now.inner_text()
    assert first != "entailment"
    page.get_by_label("Add a fact").press("Enter")
    expect(now).to_have_text("entailment")
    expect(page.locator(".before .headline")).to_have_text(first)
    expect(page.locator("#read li")).to_contain_text("Hermes is our name for the billing service.")
    picture(page, "wide")
    page.set_viewport_size({"width": 360, "height": 720})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    picture(page, "phone")
    for button, label in (("Switch off", first), ("Switch on", "entailment"), ("Delete", first)):
        page.locator("#facts").get_by_role("button", name=button).press("Enter")
        expect(now).to_have_text(label)
    expect(page.locator("#facts")).to_have_text("No facts yet.")


def test_the_answer_is_highlighted_after_an_emoji_and_markup_stays_text(page):
    page.get_by_label("Ask a question").check()
    page.get_by_label("Document").fill(f"İpek 🙂🙂  lives in Köln. {MARKUP}")
    page.get_by_label("Question", exact=True).fill("Where does İpek live?")
    page.keyboard.press("Enter")
    expect(page.locator(".now mark")).to_have_text("Köln")
    expect(page.locator(".now .passage")).to_contain_text(MARKUP)

    glossary = {
        "name": "terms.csv",
        "mimeType": "text/csv",
        "buffer": f"term,definition\nKöln,{MARKUP}".encode(),
    }
    page.get_by_label("Upload a glossary").set_input_files(glossary)
    expect(page.locator("#notice")).to_have_text("1 added, 0 already present.")
    expect(page.locator("#read li")).to_contain_text(MARKUP)
    expect(page.locator("#facts li")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    picture(page, "question")
    page.locator("#facts").get_by_role("button", name="Delete").click()
    expect(page.locator("#facts")).to_have_text("No facts yet.")


def test_an_error_is_shown(page):
    page.get_by_label("Text", exact=True).fill("  ")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#ask-error")).to_have_text("the premise is empty")
