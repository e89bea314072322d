"""The flows in which a verdict matters, with the default models."""

import pytest
from playwright.sync_api import expect

from factwise import KnowledgeBase
from factwise.web.app import make_app
from factwise.web.guard import Access
from serving import in_thread
from writers import drawn_pdf, word_file

FACT = "Hermes is our billing service."


@pytest.fixture
def url(shipped, kb):
    with KnowledgeBase(kb.path) as read:
        predictors = {task: shipped(task, kb=read) for task in ("nli", "qa")}
        with in_thread(make_app(predictors, kb, Access())) as own:
            yield own


def test_a_fact_mends_a_verdict_and_the_page_shows_what_changed(page, url, picture):
    page.goto(url)
    page.get_by_role("button", name="Try an example").press("Enter")
    verdicts, first = page.locator(".sentence .verdict"), page.locator(".sentence").first
    expect(verdicts).to_have_text(["Not stated", "Supported", "Contradicted", "Not stated"])
    expect(page.locator(".sentence[open] mark")).to_contain_text("No customer data was lost.")

    first.locator("summary").first.press("Enter")
    expect(first.locator("mark")).to_have_count(0)
    page.get_by_label("Is this wrong?").fill(FACT)
    page.keyboard.press("Enter")
    expect(verdicts).to_have_text(["Supported", "Supported", "Contradicted", "Not stated"])
    expect(page.get_by_label("Is this wrong?")).to_be_focused()
    expect(first.locator("mark")).to_contain_text("Hermes crashed at 2 am")
    expect(first.locator(".facts-read")).to_contain_text("Facts that mattered")
    expect(first.locator(".facts-read li")).to_contain_text(FACT)
    picture("page")

    with page.expect_response("**/v1/check"):
        page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#state")).to_be_hidden()
    expect(page.locator(".was")).to_have_text("Before: not stated")
    expect(page.locator(".change")).to_contain_text("altered 1 verdict")
    for word in ("entail", "premise", "hypothesis", "neutral"):
        expect(page.locator("body")).not_to_contain_text(
            word, ignore_case=True, use_inner_text=True
        )
    page.set_viewport_size({"width": 360, "height": 720})
    picture("check-phone")

    first.get_by_role("button", name="Switch off").press("Enter")
    expect(first.locator(".verdict")).to_have_text("Not stated")
    expect(page.locator(".was")).to_have_text("Before: supported")


def test_claims_and_questions_read_the_same_files(page, url, picture):
    manager = "🙂🙂 The office in Köln is managed by İpek Kaya."
    files = {
        "travel.pdf": drawn_pdf(
            [(72, 500, "Welcome aboard.")], [(72, 500, "Parking costs $12 a day.")]
        ),
        "offices.docx": word_file(lambda document: document.add_paragraph(manager)),
    }
    page.goto(url)
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    page.get_by_label("Check a claim").check()
    page.get_by_label("Claim", exact=True).fill("Parking is free.")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_text("Contradicted")
    expect(page.locator("figcaption").first).to_have_text("travel.pdf, page 2")

    page.get_by_label("Ask a question").check()
    question = page.get_by_label("Question", exact=True)
    question.fill("Who manages the office in Köln?")
    question.press("Enter")
    expect(page.locator("mark")).to_have_text("İpek Kaya")
    picture("question")
    question.fill("When was the company founded?")
    question.press("Enter")
    expect(page.get_by_role("heading", name="The text does not say")).to_be_visible()
    expect(page.locator("mark")).to_have_count(0)


def test_evidence_deep_in_a_long_list_is_in_view(page, url):
    items = [f"- Room {number} has a kettle." for number in range(60)]
    page.goto(url)
    page.get_by_label("Answer", exact=True).fill("The gym opens at 6 am.")
    page.get_by_label("Source text").fill("\n".join([*items, "- Gym: open from 6 am", *items]))
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark")).to_contain_text("Gym: open from 6 am")
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
