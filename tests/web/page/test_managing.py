"""The view that lists and changes facts."""

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture
def rows(page):
    return page.locator("#fact-list > li")


def texts(kb):
    return [fact.text for fact in kb.search()]


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content.encode()})


def test_a_double_click_deletes_one_fact_which_can_come_back(page, url, kb, rows):
    facts = [kb.add(f"Widget {number} is a gadget.") for number in range(3)][::-1]
    page.goto(f"{url}/#facts")
    delete = rows.first.get_by_role("button", name="Delete")
    delete.click()
    expect(rows.first).to_contain_text("deleted")
    page.mouse.down(click_count=2)  # The second half comes after the server's reply.
    page.mouse.up(click_count=2)
    rows.nth(1).get_by_role("button", name="Delete").dblclick()
    expect(page.locator("#total")).to_have_text("1 fact")
    assert kb.search() == facts[2:]
    page.keyboard.press("Enter")
    rows.first.get_by_role("button", name="Undo").click()
    expect(page.locator("#total")).to_have_text("3 facts")
    assert kb.search() == facts


def test_adding_says_what_happened_and_loses_no_typing(page, url, kb, rows, hold):
    page.goto(f"{url}/#facts")
    box, note = page.get_by_label("Add a fact, as"), page.locator("#add .note")
    box.click()
    finish = hold("**/v1/facts")
    page.keyboard.type("A wug is a bird.\nA zorb")
    finish()
    expect(note).to_have_text("Added: “A wug is a bird.”")
    expect(box).to_have_value("A zorb")
    assert texts(kb) == ["A wug is a bird."]
    box.fill("A wug is a bird.")
    box.press("Enter")
    expect(note).to_contain_text("Already stored")

    finish = hold("**/v1/facts")
    box.fill(MARKUP)
    box.press("Enter")
    finish("the disk is full")
    expect(note).to_have_text("The disk is full.")
    expect(box).to_have_value(MARKUP)
    box.press("Enter")
    expect(rows.first).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_an_edit_outlasts_a_reload_and_a_rows_failure_is_said_in_the_row(page, url, kb, rows, hold):
    fact = kb.add("A wug is a brid.")
    page.goto(f"{url}/#facts")
    rows.get_by_role("button", name="Edit").press("Enter")
    page.keyboard.press("Control+A")
    page.keyboard.type("A wug is a bird.")
    page.reload()
    rows.get_by_role("textbox").press("Enter")
    expect(rows).to_contain_text("Saved.")
    expect(rows.get_by_role("button", name="Edit")).to_be_focused()
    assert [(own.id, own.text) for own in kb.search()] == [(fact.id, "A wug is a bird.")]
    finish = hold("**/v1/hidden")
    rows.get_by_role("button", name="Switch off").click()
    finish("the disk is full")
    expect(rows).to_contain_text("The disk is full.")
    rows.get_by_role("button", name="Switch off").click()
    page.locator("#switched-off").get_by_role("button", name="Switch on").click()
    expect(rows.get_by_role("button", name="Switch off")).to_be_visible()


def test_many_facts_are_paged_searched_filtered_and_downloaded(
    page, url, kb, rows, tmp_path, picture
):
    (notes := tmp_path / "notes.txt").write_text(
        "".join(f"Widget {n} is a gadget.\n" for n in range(130))
    )
    kb.import_file(notes)
    for text in ("Zorvex is a sedative.", "Café Luna is our canteen."):
        kb.add(text)
    page.goto(f"{url}/#facts")
    total = page.locator("#total")
    expect(total).to_have_text("1–25 of 132 facts")
    picture("facts")
    rows.last.get_by_role("button", name="Delete").click()
    expect(total).to_have_text("1–24 of 131 facts")
    page.get_by_role("button", name="Next").click()
    expect(rows.first).to_contain_text("Widget 106 ")
    for term, found in (("Zorv", "Zorvex"), ("Cafe", "Café Luna")):
        page.get_by_label("Search").fill(term)
        expect(rows.first).to_contain_text(found)
        expect(total).to_have_text("1 matching fact")
    page.get_by_label("Search").fill("")
    page.get_by_label("From", exact=True).select_option("user")
    expect(total).to_have_text("2 matching facts")
    page.set_viewport_size({"width": 360, "height": 720})
    picture("facts-phone")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    kb.export(tmp_path / "all.csv")
    assert download.value.path().read_bytes() == (tmp_path / "all.csv").read_bytes()


def test_a_table_is_previewed_imported_replaced_and_removed(page, url, kb, picture):
    table = "Kürzel,Owner,Long form\nOOS,Ann,sold out\nETA,Bo,time of arrival\n"
    page.goto(f"{url}/#facts")
    dialog = page.get_by_role("dialog")
    choose(page, "Import a file", "terms.csv", table)
    expect(dialog.get_by_role("button", name="Import")).to_be_disabled()
    dialog.get_by_label("Term column").select_option("Kürzel")
    dialog.get_by_label("Definition column").select_option("Long form")
    expect(dialog).to_contain_text("2 facts will be added")
    expect(dialog.get_by_role("listitem").first).to_have_text("OOS: sold out")
    picture("preview")
    assert len(kb) == 0
    dialog.get_by_role("button", name="Import").click()
    expect(page.locator("#import-note")).to_have_text("terms.csv: 2 facts added.")

    choose(page, "Replace: terms.csv", "v2.csv", "term,definition\nOOS,out of stock\n")
    expect(dialog).to_contain_text("1 fact will be added, 2 will be removed")
    dialog.get_by_role("button", name="Import").click()
    expect(page.locator("#total")).to_have_text("1 fact")
    page.get_by_role("button", name="Remove: terms.csv").dblclick()
    expect(page.locator("#total")).to_contain_text("No facts yet")
    page.get_by_role("button", name="Undo: terms.csv").click()
    expect(page.locator("#total")).to_have_text("1 fact")
    assert texts(kb) == ["OOS: out of stock"]


def test_suggestions_and_conflicts_are_accepted_or_dismissed(page, url, kb, picture):
    for text in ("A wug is a bird.", "a wug is a bird", "PT: patient", "PT: physical therapist"):
        kb.add(text)
    page.goto(url)
    page.get_by_label("Source text").fill(
        "Each service level agreement (SLA) names a recovery time objective (RTO).\n\n"
        + "Ask the CAB before a release. The CAB meets on Monday. Tell the CAB why. " * 2
    )
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Look for suggestions").click()
    page.get_by_role("button", name="Look for conflicts").click()
    suggestions, conflicts = page.locator("#suggestions > li"), page.locator("#conflicts > li")
    expect(suggestions).to_have_count(2)
    repeat = conflicts.filter(has_text="wug")
    expect(repeat).to_contain_text("Say the same")
    picture("review")

    suggestions.filter(has_text="SLA").first.get_by_role("button", name="Accept").press("Enter")
    expect(suggestions.first.get_by_role("button", name="Undo")).to_be_focused()
    suggestions.last.get_by_role("button", name="Dismiss").click()
    expect(suggestions.last).to_contain_text("dismissed")
    repeat.get_by_role("button", name="Keep only this: A wug is a bird.", exact=True).click()
    expect(repeat).to_contain_text("kept, 1 deleted")
    assert "a wug is a bird" not in texts(kb)
    assert len(kb.search(source="suggestions")) == 1
    repeat.get_by_role("button", name="Undo").click()
    expect(repeat).to_contain_text("Say the same")
    assert "a wug is a bird" in texts(kb)
    page.get_by_role("button", name="Look for suggestions").click()
    expect(page.locator("#suggest-note")).to_contain_text("Nothing new to suggest")
