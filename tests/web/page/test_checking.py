"""The view that checks, apart from what a model decides."""

from html import escape

import pytest
from playwright.sync_api import expect

from factwise.web import library
from factwise.web.app import make_app
from factwise.web.guard import Access
from factwise.web.served import ServedFolder
from serving import Proxy, in_thread

CAT = "The cat sleeps in the barn."
MARKUP = "<img src=x onerror=\"document.title='run'\">"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def check(page, response=CAT, source=CAT):
    page.get_by_label("Answer", exact=True).fill(response)
    page.get_by_label("Source text").fill(source)
    page.keyboard.press("Control+Enter")


def test_typed_text_outlasts_a_slow_start_signing_in_other_tasks_and_a_reload(
    page, hold, predictors, kb, tmp_path
):
    """All behind a proxy that adds a path and changes the Host."""
    (tmp_path / "farm.md").write_text(CAT)
    with Proxy(keeps_host=False) as proxy:
        site = f"localhost:{proxy.server_port}"
        access = Access.of("127.0.0.1", "sesame", [site])
        with in_thread(
            make_app(predictors, kb, access, ServedFolder([tmp_path / "farm.md"]))
        ) as proxy.upstream:
            finish = hold("**/health")
            page.goto(f"http://{site}/tools/")
            page.get_by_label("Answer", exact=True).fill(CAT)
            finish()
            token = page.get_by_label("This server needs its token")
            token.fill("open")
            token.press("Enter")
            expect(page.locator("#sign-in")).to_contain_text("not this server's token")
            token.fill("sesame")
            token.press("Enter")
            page.get_by_label("Ask a question").check()
            page.get_by_label("Question", exact=True).fill("who sleeps")
            page.get_by_label("Source text").fill("A duck swims.")
            page.reload()
            expect(page.get_by_label("Question", exact=True)).to_have_value("who sleeps")
            expect(page.get_by_label("Source text")).to_have_value("A duck swims.")
            expect(page.get_by_label("The team's folder, 1 document")).to_be_checked()
            page.get_by_label("Check an answer").check()
            page.get_by_role("button", name="Check", exact=True).click()
            expect(page.locator("mark")).to_have_text(CAT)
            expect(page.locator("figcaption")).to_contain_text("farm.md, line 1")


def test_a_result_quotes_its_claim_and_is_marked_when_it_may_be_stale(page, url, hold):
    page.goto(url)
    check(page)
    state, answer = page.locator("#state"), page.get_by_label("Answer", exact=True)
    expect(page.locator(".headline")).to_have_text("Supported")
    answer.fill("The dog runs.")
    expect(state).to_contain_text("Out of date")
    expect(page.locator(".said")).to_have_text(CAT)
    answer.fill(CAT)
    expect(state).to_be_hidden()

    finish = hold("**/v1/check")
    answer.press("Control+Enter")
    finish("the disk is full")
    expect(state).to_contain_text("The disk is full. Below is an earlier result")
    hold("**/v1/check")
    state.get_by_role("button", name="Check again").click()
    with page.expect_event("requestfailed"):
        state.get_by_role("button", name="Stop").press("Enter")
    expect(state).to_contain_text("Stopped.")
    expect(page.locator("#result")).to_have_class("stale")


def test_dropped_files_are_read_or_say_why_not_and_are_sent_again_if_need_be(
    page, url, monkeypatch
):
    libraries, add = [], library.Library.add
    monkeypatch.setattr(
        library.Library, "add", lambda own, *file: libraries.append(own) or add(own, *file)
    )
    page.goto(url)
    page.evaluate(DROP, ["scan.pdf", "%PDF-1.7"])
    page.evaluate(DROP, [f"{MARKUP}.html", f"<p>{CAT}</p><p>{escape(MARKUP)}</p>"])
    rows = page.locator("#uploads li")
    expect(rows.first).to_contain_text("scan.pdf: is damaged")
    expect(rows.last).to_contain_text(f"{MARKUP}.html 9 words")
    libraries[0]._uploads.clear()
    check(page, source="")
    expect(page.locator("mark")).to_have_text(CAT)
    expect(page.locator(".passage")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    page.reload()
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#ask-note")).to_have_text("Paste a source, or add a file.")


@pytest.mark.parametrize("view", ["check", "facts", "review"])
def test_at_phone_width_controls_are_large_and_the_keyboard_stays_on_screen(page, url, kb, view):
    for number in range(6):
        kb.add(f"Widget {number} is a {'very' * 30} long word.", source="terms.csv")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{url}/#{view}")
    if view == "check":
        check(page)
        expect(page.locator(".headline")).to_be_in_viewport()
    if view == "facts":
        expect(page.locator("#fact-list li")).to_have_count(6)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    sizes = "nodes => nodes.map(node => [node.tagName, node.offsetWidth, node.offsetHeight])"
    for tag, width, height in page.locator(
        ":is(button, textarea, select, nav a):visible"
    ).evaluate_all(sizes):
        assert height >= 44
        assert width >= (280 if tag == "TEXTAREA" else 44)
    for _ in range(12):
        page.keyboard.press("Tab")
        if page.locator(":focus").count():
            expect(page.locator(":focus")).to_be_in_viewport()
