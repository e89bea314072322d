"""One policy in each format gives the same passages, and no format loses or misplaces a word."""

import csv
import io
import json
import re
from html import escape

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reportlab.platypus import Table

from factwise import FactwiseError
from factwise.documents import parse_text, read_document
from factwise.retrieval.passages import passages_of
from writers import flowed_pdf, passages, pdf_item, pdf_paragraph, word_file

POLICY = [
    ("heading", 1, "Hire terms"),
    ("heading", 2, "Boats"),
    ("paragraph", 0, "Staff check each boat before it leaves. These may not be taken on board:"),
    ("item", 1, "Glass bottles"),
    ("item", 1, "Animals, except for:"),
    ("item", 2, "Guide dogs"),
    ("heading", 2, "Prices"),
    ("table", 0, [["Boat", "Seats", "Hourly"], ["Canoe", "2", "£14"], ["Punt", "6", "£30"]]),
    ("heading", 2, "Questions"),
    ("paragraph", 0, "Can children steer?"),
    ("paragraph", 0, "No."),
]
PASSAGES = [
    "Hire terms. Boats: Staff check each boat before it leaves. These may not be taken on board:",
    "Hire terms. Boats. These may not be taken on board: Glass bottles",
    "Hire terms. Boats. These may not be taken on board: Animals, except for:",
    "Hire terms. Boats. These may not be taken on board: Animals, except for: Guide dogs",
    "Hire terms. Prices: Boat: Canoe; Seats: 2; Hourly: £14.",
    "Hire terms. Prices: Boat: Punt; Seats: 6; Hourly: £30.",
    "Hire terms. Questions: Can children steer?",
    "Hire terms. Questions. Can children steer? No.",
]


def as_markdown(parts):
    def written(kind, level, content):
        if kind == "table":
            rows = [content[0], ["---"] * len(content[0]), *content[1:]]
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return {"heading": "#" * level + " ", "item": "  " * (level - 1) + "- "}.get(
            kind, ""
        ) + content

    return "\n\n".join(written(*part) for part in parts).encode()


def as_html(parts):
    page, depth = "<!doctype html><nav>Home</nav><script>let a = 1</script>", 0
    for kind, level, content in parts:
        own = level if kind == "item" else 0
        page += "<ul>" * (own - depth) + "</ul>" * (depth - own)
        depth = own
        if kind == "table":
            for number, row in enumerate(content):
                tag = "td" if number else "th"
                page += "<table>" * (not number) + "<tr>" + "".join(f"<{tag}>{own}" for own in row)
            page += "</table>"
        else:
            tag = {"heading": f"h{level}", "item": "li", "paragraph": "p"}[kind]
            page += f"<{tag}>{escape(content)}</{tag}>"
    return page.encode()


def as_word(parts):
    def fill(document):
        for kind, level, content in parts:
            if kind == "table":
                table = document.add_table(0, len(content[0]))
                for row in content:
                    for cell, text in zip(table.add_row().cells, row, strict=True):
                        cell.text = text
            else:
                bullet = "List Bullet" if level == 1 else "List Bullet 2"
                document.add_paragraph(
                    content, {"heading": f"Heading {level}", "item": bullet}.get(kind)
                )

    return word_file(fill)


def as_pdf(parts):
    def flowable(kind, level, content):
        if kind == "table":
            return Table(content, spaceBefore=12, spaceAfter=12)
        if kind == "item":
            return pdf_item(content, level)
        return pdf_paragraph(content, f"Heading{level}" if level else "BodyText")

    return flowed_pdf([flowable(*part) for part in parts])


WRITERS = {"a.md": as_markdown, "a.html": as_html, "a.docx": as_word, "a.pdf": as_pdf}

WORDS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["Lock", "Keeper", "Weir", "Punt"]),
    st.text("aeklmnrst", max_size=4),
    st.sampled_from(["", " is shut", " and the mill", " 120", " 4500 boats"]),
)
SENTENCES = st.lists(WORDS, min_size=1, max_size=12).map(lambda words: f"{', '.join(words)}.")
PARTS = st.lists(
    st.tuples(st.just("heading"), st.integers(1, 3), WORDS)
    | st.tuples(st.just("paragraph"), st.just(0), SENTENCES)
    | st.tuples(st.just("item"), st.just(1), SENTENCES | WORDS)
    | st.tuples(
        st.just("table"),
        st.just(0),
        st.lists(st.lists(WORDS, min_size=3, max_size=3), min_size=2, max_size=4, unique_by=tuple),
    ),
    min_size=1,
    max_size=8,
)
MARKS = [*"#*_`[]()<>|&\\-:;.?\"'{}%~ \t\n\r\f\0é\ufeff\ud800", "\n\n", "1. ", "word", "Two words"]
MARKS += [
    "<td>",
    "<table>",
    "<li>",
    "<b>",
    "</p>",
    "&amp;",
    "<html>",
    "```",
    "|---|",
    "{%",
    '{"a":',
]
ANY_TEXT = st.lists(st.sampled_from(MARKS), max_size=40).map("".join)


def assert_offsets_hold(document):
    for passage in passages_of(document):
        assert 0 <= passage.start <= passage.end <= len(document.text)
        for stretch in passage.quoted:
            for word in re.finditer("[A-Za-z]{4,5}", passage.text[stretch.start : stretch.end]):
                span = passage.locate(stretch.start + word.start(), stretch.start + word.end())
                assert passage.start <= span.start < span.end <= passage.end
                quote = document.text[span.start : span.end]
                assert quote[0] + quote[-1] == word[0][0] + word[0][-1]


@pytest.mark.parametrize("name", WRITERS)
def test_a_block_keeps_its_headings_lead_in_column_names_and_question(name):
    assert passages(name, WRITERS[name](POLICY)) == PASSAGES


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=20, phases=[Phase.generate])
@given(parts=PARTS)
def test_no_word_is_lost_and_offsets_index_the_text(name, parts):
    document = read_document(name, WRITERS[name](parts))
    read = " ".join(passage.text for passage in passages_of(document))
    written = " ".join(str(content) for _, _, content in parts)
    assert set(re.findall(r"\w+", read)) == set(re.findall(r"\w+", written))
    assert_offsets_hold(document)


@settings(max_examples=200)
@given(text=ANY_TEXT)
def test_any_string_is_read_with_offsets_into_it_as_given(text):
    document = parse_text(text)
    assert document.text == text
    assert_offsets_hold(document)


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.csv", "a.json"])
@settings(max_examples=80)
@given(text=ANY_TEXT)
def test_any_file_is_read_or_refused_by_name(name, text):
    try:
        document = read_document(name, text.encode(errors="replace"))
    except FactwiseError as error:
        assert str(error).startswith(f"{name}: ")  # noqa: PT017
    else:
        assert_offsets_hold(document)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_usual_encodings_and_line_ends_read_alike(encoding, line_end):
    text = as_markdown(POLICY).decode().replace("\n", line_end)
    document = read_document("A.MD", text.encode(encoding))
    assert document.text == text
    assert [passage.text for passage in passages_of(document)] == PASSAGES
    assert passages_of(document)[1].line == 7


def test_utf8_that_would_also_pass_as_another_encoding_is_read_as_utf8():
    text = "| `a` → `b` | 2 × 3 … |"  # noqa: RUF001
    assert read_document("a.txt", text.encode()).text == text


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_as_spreadsheets_save_it(separator, quoting):
    rows = [
        ["Fleet", "", ""],
        [],
        ["Boat", "Size", "Note"],
        ["Punt", '20"', "flat, slow;\nsafe"],
        ["", "", ""],
        ["Canoe", "", "fast"],
    ]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    document = read_document("a.csv", file.getvalue().encode())
    punt, canoe = passages_of(document)
    assert punt.text == 'Fleet: Boat: Punt; Size: 20"; Note: flat, slow; safe.'
    assert (canoe.text, canoe.line) == ("Fleet: Boat: Canoe; Note: fast.", 7)
    assert_offsets_hold(document)


def test_csv_with_a_header_of_two_rows():
    text = "Fleet,Price,\nBoat,Day,Night\nPunt,30,40\n"
    assert passages("a.csv", text) == ["Fleet Boat: Punt; Price Day: 30; Price Night: 40."]


def test_csv_without_a_header_keeps_its_first_row():
    assert passages("a.csv", "Punt,30\nCanoe,14\n") == ["Punt; 30.", "Canoe; 14."]


def test_records_read_as_keys_and_values_under_their_name():
    record = {"name": "Café Lock", "openHours": {"Monday": "9-5"}, "has_wifi": False}
    expected = [
        "name: Café Lock.",
        "Café Lock. open Hours: Monday: 9-5.",
        "Café Lock: has wifi: no.",
    ]
    assert passages("a.json", json.dumps(record, indent=2)) == expected
    assert passages("a.jsonl", f"{json.dumps(record)}\n" * 2) == expected * 2
    assert [passage.text for passage in passages_of(parse_text(str(record)))] == expected
