import re

import pytest

from factwise import FactwiseError
from importing import read, rezipped, workbook

HEADER = ["Term", "Definition"]


@pytest.mark.parametrize(
    ("content", "facts"),
    [
        (
            "Term,Acronym,Definition\nbill of sale,BOS,a receipt\n"
            "lid,n/a,a top\n,QA,testing\nunit,U,\n",
            [
                "bill of sale: a receipt",
                "BOS means bill of sale",
                "lid: a top",
                "QA: testing",
                "U means unit",
            ],
        ),
        ("Acronym,Meaning\nBOS,bill of sale\n", ["BOS: bill of sale"]),
        ("Abbreviation;Stands for\nBOS;bill of sale\n", ["BOS: bill of sale"]),
        ("Acronym,Term\nBOS,bill of sale\n", ["BOS means bill of sale"]),
        (
            "Acronym,Meaning,Description\nBOS,bill of sale,a receipt\n",
            ["BOS: a receipt", "BOS means bill of sale"],
        ),
        ("Word,Abbreviation,Meaning\nunit,U,one\n", ["unit: one", "U means unit"]),
        (
            'Term,Synonyms,Definition\nlid,"cap, top",a cover\n',
            ["lid: a cover", "cap means lid", "top means lid"],
        ),
        ("Name,Term,Definition\nAnn,lid,a top\n", ["lid: a top"]),
        ("Name,Description,Text\na,b,A lid is a top.\n", ["A lid is a top."]),
    ],
)
def test_each_column_of_a_glossary_is_used(content, facts):
    assert read("a.csv", content).facts == facts


def test_the_survey_tells_which_columns_were_not_read():
    survey = read("a.csv", "Our Owner,TERM,Meaning\nAnn,lid,a top\n").survey
    assert survey.columns == ["Our Owner", "TERM", "Meaning"]
    assert survey.chosen == {"term": "TERM", "definition": "Meaning"}


def test_cells_outside_the_table_are_counted():
    content = "".join(f"note {n}\n" for n in range(6)) + "term,definition,\nlid,a top,check this\n"
    assert read("a.csv", content).skipped == {
        "a row above the header": 6,
        "a cell under no column name": 1,
    }


def test_a_workbook_is_read_as_it_is_shown():
    def change(book):
        book.active["B2"].number_format = "0%"
        book.active["A3"].number_format = "00000"

    rows = [HEADER, ["rate", 0.2], [42, "a bolt"], ["lost", "#N/A"]]
    facts, skipped, _ = read("a.xlsx", workbook(rows, change=change))
    assert facts == ["rate: 20%", "00042: a bolt"]
    assert skipped == {"a spreadsheet error, such as #N/A": 1}


def test_hidden_sheets_and_notes_are_skipped_and_counted():
    def change(book):
        book.worksheets[0].title = "Notes"
        book.worksheets[2].sheet_state = "hidden"

    sheets = (
        [["Ask Ann."], ["Or Bo."]],
        [["Facts"], HEADER, ["lid", "a top"]],
        [HEADER, ["lid", "old"]],
    )
    facts, skipped, _ = read("a.xlsx", workbook(*sheets, change=change))
    assert facts == ["lid: a top"]
    assert skipped == {
        "a row of the sheet 'Notes', which has no known header": 2,
        "a row of the sheet 'Sheet2', which is hidden": 2,
    }
    with pytest.raises(FactwiseError, match=r"a column is missing.*Ask Ann"):
        read("a.xlsx", workbook(sheets[0]))


def test_styles_that_openpyxl_refuses_do_not_matter():
    def emptied(styles):
        return re.sub(rb"<fill>.*?</fill>", b"<fill/>", styles)

    content = rezipped(workbook([HEADER, ["lid", 5]]), "xl/styles.xml", emptied)
    assert read("a.xlsx", content).facts == ["lid: 5"]


@pytest.mark.parametrize(("name", "encoding"), [("a.csv", "cp1252"), ("a.txt", "utf-16")])
def test_what_excel_saves_is_read_with_the_encoding_that_the_message_names(name, encoding):
    content = "Term\tDefinition\r\ncafé\ta “shop”\r\n".encode(encoding)
    with pytest.raises(FactwiseError, match=f"--encoding {encoding}"):
        read(name, content)
    assert read(name, content, encoding=encoding).facts == ["café: a “shop”"]


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-16", "utf-32", "idna", "\0"])
def test_a_wrong_encoding_is_one_line(encoding):
    with pytest.raises(FactwiseError, match="encoding"):
        read("a.csv", "term,definition\na,b\n", encoding=encoding)
