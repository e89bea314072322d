import gzip
from datetime import datetime, time, timedelta

import pytest

from factwise import FactwiseError
from factwise.files import delimited, json_files
from factwise.files.cell_formats import shown
from factwise.files.tables import read_rows

LAYOUTS = [{"premise": ("premise",), "hypothesis": ("hypothesis",)}]


def rows_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rows(path, LAYOUTS)


@pytest.mark.parametrize("mark", [",", "\t"])
def test_an_unclosed_quote_says_which_rows_were_not_read(tmp_path, mark):
    content = 'premise,hypothesis\n"two\nlines",b\nc,"open\n' + "d,e\n" * 40
    good, bad = rows_of(tmp_path / "a.csv", content.replace(",", mark))
    assert good.values["premise"] == "two\nlines"
    assert bad.number == 4
    assert "rows 4 to 44 (41 rows) were not read" in bad.fault


def test_rows_after_a_later_quote_are_read_again(tmp_path):
    content = 'premise,hypothesis\n"open,c\nd,e\nf,"g h"\ni,j\n'
    bad, good = rows_of(tmp_path / "a.csv", content)
    assert "rows 2 to 4" in bad.fault
    assert (good.number, good.values["premise"]) == (5, "i")


@pytest.mark.parametrize("kind", ["byte", "gzip"])
def test_the_rows_before_a_fault_are_given(tmp_path, kind):
    content = b"premise,hypothesis\n" + b"".join(b"a,%d\n" % number for number in range(3_000))
    content = content + b"\xe9,b\n" if kind == "byte" else gzip.compress(content)[:-8]
    given = []
    with pytest.raises(FactwiseError, match="row 3002"):
        given.extend(rows_of(tmp_path / "a.csv", content))
    assert len(given) == 3_000


def test_a_cell_and_a_json_document_have_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROW_CHARACTERS", 100)
    monkeypatch.setattr(json_files, "MAX_JSON_VALUES", 100)
    with pytest.raises(FactwiseError, match="row 2: a quoted cell passes the limit"):
        list(rows_of(tmp_path / "a.csv", 'premise,hypothesis\n"' + "a\n" * 60))
    with pytest.raises(FactwiseError, match="more than the limit"):
        list(rows_of(tmp_path / "a.json", str([{}] * 60)))


NOON = datetime(2024, 3, 1, 13, 5)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-7, "@", "-7"),
        (True, "General", "TRUE"),
        (0.125, "0.0%", "12.5%"),
        (0.07, "0%", "7%"),
        (2.5, "0", "3"),
        (1.5, "0.00", "1.50"),
        (0.5, "#.##", ".5"),
        (42, '"SKU-"0000', "SKU-0042"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (1234567, '0.0,,"M"', "1.2M"),
        (-1200, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($1,200)"),
        (-3, "0;[Red]0", "-3"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (50, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$50.00"),
        (5551234567, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 123-4567"),
        (12, '0" kg"', "12 kg"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.75, "# ?/?", "1 3/4"),
        (0.3125, "# ??/16", "5/16"),
        (NOON, "mmm-yy", "Mar-24"),
        (NOON, "dddd, d mmmm yyyy", "Friday, 1 March 2024"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (NOON, "h:mm AM/PM", "1:05 PM"),
        (time(9, 30), "hh:mm", "09:30"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, number_format, text):
    assert shown(value, number_format) == text
