"""Word files as people keep them."""

import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from factwise import FactwiseError
from factwise.documents import read_document
from writers import passages, word_file


def read(fill):
    return passages("a.docx", word_file(fill))


def test_tracked_changes_read_as_accepted_and_hidden_text_is_left_out():
    paragraph = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:hyperlink><w:r><w:t xml:space="preserve">The fee is </w:t></w:r></w:hyperlink>
        <w:del><w:r><w:delText>£5</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>£6.</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>Ask Finance.</w:t></w:r>
        </w:p></w:sdtContent></w:sdt>"""
    assert read(lambda file: file.element.body.insert(0, parse_xml(paragraph))) == [
        "The fee is £6."
    ]


def test_bold_lines_and_typed_bullets_stand_for_styles():
    def fill(document):
        document.add_paragraph().add_run("On board").bold = True
        document.add_paragraph("You cannot bring:\n- knives")
        document.add_paragraph("•\tflares")

    assert read(fill)[1:] == [
        "On board. You cannot bring: knives",
        "On board. You cannot bring: flares",
    ]


def test_an_indented_paragraph_does_not_end_its_list():
    def fill(document):
        document.add_paragraph("You cannot bring:")
        document.add_paragraph("Knives", "List Number")
        document.add_paragraph("Even blunt ones.", "List Paragraph")
        document.add_paragraph("Flares", "List Number")

    assert read(fill)[-1] == "You cannot bring: Flares"


def test_a_merged_cell_counts_in_each_of_its_rows():
    def fill(document):
        table = document.add_table(3, 3)
        texts = ["Boat", "When", "Fee", "Punt", "Day", "30", "", "Night", "40"]
        for number, text in enumerate(texts):
            table.cell(*divmod(number, 3)).text = text
        table.cell(1, 0).merge(table.cell(2, 0))

    assert read(fill)[-1] == "Boat: Punt; When: Night; Fee: 40."


def test_a_header_is_read_once_and_under_no_heading():
    def fill(document):
        document.sections[0].header.paragraphs[0].text = "Valid from May"
        document.add_heading("Fees")
        document.add_paragraph("A punt costs £30.")

    assert read(fill) == ["Valid from May.", "Fees: A punt costs £30."]


def test_a_file_that_unpacks_past_the_limit_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(51_000_000))
    with pytest.raises(FactwiseError, match="unpacks to more than the limit of 50,000,000 bytes"):
        read_document("a.docx", file.getvalue())


def test_a_file_that_is_cut_off_is_refused():
    with pytest.raises(FactwiseError, match=r"^a\.docx: is damaged"):
        read_document("a.docx", word_file(lambda _: None)[:9000])
