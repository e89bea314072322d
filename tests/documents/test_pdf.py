"""Structure from a PDF's layout."""

import io
import textwrap
import zlib
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Table

from factwise import FactwiseError
from factwise.documents import read_document
from factwise.retrieval.passages import passages_of
from writers import drawn_pdf, flowed_pdf, passages, pdf_item, pdf_paragraph

LONG = " ".join(f"Boat {n} is checked by the keeper before it leaves the lock." for n in range(150))


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def blocks(data):
    return [block.text for block in read_document("a.pdf", data).blocks]


@pytest.mark.parametrize("alignment", [0, 4], ids=["ragged", "justified"])
def test_a_paragraph_runs_on_past_headers_and_footers_which_are_read_once(alignment):
    def margins(canvas, document):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 800, "Valid from May")
        canvas.drawString(72, 40, f"Lock rules, page {document.page + 6}")

    data = flowed_pdf([pdf_paragraph(LONG, alignment=alignment, leading=20)], margins)
    document = read_document("a.pdf", data)
    assert " ".join(blocks(data)) == f"Valid from May. {LONG}"
    assert all(text.endswith("the lock.") for text in blocks(data)[1:])
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]
    assert len(pages) > 2
    for number, text in enumerate(pages, start=1):
        for boat in range(150):
            if f"Boat {boat} " in text:
                assert document.page_at(document.text.index(f"Boat {boat} ")) == number


def test_a_sentence_runs_on_past_a_footnote_and_a_hyphen():
    first = [
        (72, 120, "The inquiry, which sat for a year, found no proof that Vorn-"),
        (72, 100, "1 See the annex.", 7),
        (300, 40, "1"),
    ]
    second = [(72, 750, "wick Shipping dumped oil."), (300, 40, "2")]
    assert blocks(drawn_pdf(first, second)) == [
        "The inquiry, which sat for a year, found no proof that Vornwick Shipping dumped oil.",
        "1 See the annex.",
    ]


@pytest.mark.parametrize("across", [False, True], ids=["column by column", "line by line"])
def test_two_columns_are_read_one_after_the_other(across):
    text = LONG[: LONG.index(" Boat 12 ")]
    lines = textwrap.wrap(text, 44)
    half = len(lines) // 2
    placed = [
        (72 + 230 * (n >= half), 700 - 12 * (n - half * (n >= half)), line)
        for n, line in enumerate(lines)
    ]
    if across:
        placed.sort(key=lambda line: -line[1])
    assert blocks(drawn_pdf(placed)) == [text]


def test_bullets_that_are_drawn_and_numbers_that_are_written_last_make_items():
    page = [
        (72, 700, "You cannot bring:"),
        lambda canvas: canvas.circle(84, 687, 1.8, stroke=0, fill=1),
        (92, 684, "knives"),
        (112, 670, "long ones"),
        (112, 656, "short ones"),
        (98, 670, "1."),
        (98, 656, "2."),
    ]
    assert passages("a.pdf", drawn_pdf(page))[1:] == [
        "You cannot bring: knives",
        "You cannot bring: knives: long ones",
        "You cannot bring: knives: short ones",
    ]


def test_a_list_keeps_its_lead_in_on_later_pages():
    story = [pdf_paragraph("Closed locks:"), *(pdf_item(f"Lock {n} East") for n in range(90))]
    last = passages_of(read_document("a.pdf", flowed_pdf(story)))[-1]
    assert (last.text, last.page) == ("Closed locks: Lock 89 East", 3)


@pytest.mark.parametrize("upright", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_keeps_its_column_names_over_pages_with_wrapped_and_empty_cells(upright, repeat):
    rule = "Open to all boats but those that draw over two metres"
    rows = [
        ["Lock", "Fee", "Rule"],
        *([f"Number {n}", f"£{n}" * (n % 3 > 0), rule] for n in range(40)),
    ]
    style = [
        ("VALIGN", (0, 0), (-1, -1), upright),
        *[("GRID", (0, 0), (-1, -1), 0.5, "grey")] * repeat,
    ]
    cells = [list(map(pdf_paragraph, row)) for row in rows]
    table = Table(cells, [70, 40, 110], style=style, repeatRows=repeat)
    expected = [f"Lock: {a}; {f'Fee: {b}; ' * bool(b)}Rule: {c}." for a, b, c in rows[1:]]
    assert blocks(flowed_pdf([table])) == expected


def test_a_page_that_is_written_sideways_is_read():
    page = [
        lambda canvas: canvas.rotate(90),
        (72, -100, "Fees", 16),
        (72, -130, "A punt costs £30."),
    ]
    assert passages("a.pdf", drawn_pdf(page)) == ["Fees: A punt costs £30."]


def test_a_scanned_page_among_others_is_reported_and_keeps_its_number():
    document = read_document("a.pdf", drawn_pdf([picture], [], [(72, 700, "Here is text.")]))
    assert document.warnings == ("page 1 is scanned or damaged, and not read; run OCR on the file",)
    assert document.page_at(0) == 3


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: drawn_pdf([picture], [picture, (72, 20, "Scanned at the office")]), "is scanned"),
        (lambda: drawn_pdf([(72, 700, "Secret.")], encrypt="word"), "is encrypted"),
        (lambda: drawn_pdf([(72, 700, "Cut off.")])[:600], "is damaged"),
        (lambda: drawn_pdf([]), "holds no text"),
        (
            lambda: (
                b"%PDF-1.4\n1 0 obj<<>>stream\n"
                + zlib.compress(bytes(51_000_000), 1)
                + b"endstream"
            ),
            "unpacks to more",
        ),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause):
    with pytest.raises(FactwiseError, match=f"^a.pdf: {cause}"):
        read_document("a.pdf", make())


def test_too_many_pages_are_refused():
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(5_001):
        document.new_page(10, 10).close()
    document.save(file)
    with pytest.raises(FactwiseError, match="5,000 pages"):
        read_document("a.pdf", file.getvalue())


def test_threads_may_read_at_once():
    files = [
        drawn_pdf(*[[(72, 500, f"File {n}, page {page}.")] for page in range(5)]) for n in range(12)
    ]
    with ThreadPoolExecutor(4) as pool:
        assert [own[-1] for own in pool.map(blocks, files)] == [
            f"File {n}, page 4." for n in range(12)
        ]
