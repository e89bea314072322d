"""Markdown, plain text and HTML as people write them."""

import pytest

from factwise.documents import parse_text
from factwise.retrieval.passages import passages_of
from writers import passages


def read(text):
    return [passage.text for passage in passages_of(parse_text(text))]


@pytest.mark.parametrize(
    "items",
    [
        "- Knives\n- Flares",
        "\n* Knives\n\n* Flares",
        "1. Knives\n2. Flares",
        "• Knives\n• Flares",
        "    - Knives\n    - Flares",
        "Knives\nFlares",
        "\nKnives\n\nFlares",
    ],
)
def test_each_item_keeps_the_lead_in_that_denies_it(items):
    assert read(f"You cannot bring:\n{items}")[-1] == "You cannot bring: Flares"


def test_a_citation_after_a_lead_in_does_not_replace_it():
    assert read("Never bring these. (Rule 4)\n- Flares")[-1].startswith("Never bring these.")


@pytest.mark.parametrize("between", [" ", "\n", "\n\n"])
def test_an_answer_stays_with_its_question(between):
    filler = "The yard is swept daily by the night crew. " * 13
    found = read(f"{filler}Can lodgers keep birds?{between}No. {filler}")
    assert any("Can lodgers keep birds? No." in text for text in found)


@pytest.mark.parametrize("cut", ["\n", "\n\n", "\f", "\n\n12\n\f\n", "\n\nPage 2 of 9\n\n"])
def test_a_page_break_does_not_part_a_denial_from_what_it_denies(cut):
    text = f"The inquiry found no proof that{cut}Orla Shipping dumped oil."
    assert read(text) == ["The inquiry found no proof that Orla Shipping dumped oil."]


def test_form_feeds_are_pages():
    assert [own.page for own in passages_of(parse_text("One is here.\fTwo is here."))] == [1, 2]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Vorn-\nwick", "Vornwick"),
        ("reim-\nbursement", "reimbursement"),
        ("self-\nservice", "self-service"),
        ("Anglo-\nFrench", "Anglo-French"),
        ("10-\n12", "10-12"),
        ("of\ufb01ce", "office"),
    ],
)
def test_a_word_that_typesetting_changed_is_whole_and_points_at_its_parts(broken, whole):
    (passage,) = passages_of(document := parse_text(f"See {broken} today."))
    assert passage.text == f"See {whole} today."
    span = passage.locate(4, 4 + len(whole))
    assert document.text[span.start : span.end] == broken


def test_hard_wrapped_text_is_joined_and_its_headings_are_found():
    text = (
        "MOORINGS\n\nA berth is let for one year, and the rent is paid to the Harbour\n"
        "Office in advance. It may not be sublet by the holder or by an heir\n– not even for a day."
    )
    assert read(text)[-1] == f"MOORINGS: {' '.join(text.split()[1:])}"


@pytest.mark.parametrize("gap", ["\t", "    "])
def test_a_table_typed_with_tabs_or_spaces_gives_rows(gap):
    text = "Boat|Seats|Hourly\nCanoe|2|14\nFlat punt|6|30".replace("|", gap)
    assert read(text) == [
        "Boat: Canoe; Seats: 2; Hourly: 14.",
        "Boat: Flat punt; Seats: 6; Hourly: 30.",
    ]


def test_a_long_key_leaves_room_for_its_sentence():
    (text,) = read(f"The key is {'Zx9' * 400}. It expires in May.")
    assert len(text) < 100
    assert text.endswith(". It expires in May.")


def test_a_site_generators_marks_and_struck_out_words_are_not_read():
    page = "---\ntitle: Locks\n---\nAsk [the **keeper**]({% link a.md %}) for ~~£5~~ £6."
    assert passages("a.md", page) == ["Locks: Ask the keeper for £6."]


def test_html_in_a_string_is_read_without_tags_and_indexed_as_given():
    page = "<html><body>\n\n<p>Fish &amp; <b>chips</b> cost £9.</p></body></html>"
    (passage,) = passages_of(parse_text(page))
    assert (passage.text, passage.quote) == (
        "Fish & chips cost £9.",
        "Fish &amp; <b>chips</b> cost £9.",
    )


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Can I swim?<dd>No.</dl>",
        "<details><summary>Can I swim?</summary>No.</details>",
        "<div><button aria-expanded=false>Can I swim?</button></div><div hidden>No.</div>",
    ],
)
def test_a_folded_answer_keeps_its_question_which_reaches_no_further(markup):
    assert passages("a.html", f"{markup}<p>Boats are blue.")[-2:] == [
        "Can I swim? No.",
        "Boats are blue.",
    ]


def test_cells_that_span_rows_and_columns_count_in_each():
    table = """<table><tr><th rowspan=2>Boat<th colspan=2>Price<tr><th>Day<th>Night
        <tr><td rowspan=2>Punt<td>30<td>40<tr><td>25<td>35</table>"""
    assert passages("a.html", table)[1] == "Boat: Punt; Price Day: 25; Price Night: 35."
