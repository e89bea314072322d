import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from factwise import FactwiseError
from importing import RDF, SKOS, read, rezipped, workbook

SHEET = "xl/worksheets/sheet1.xml"
BOOK = workbook([["term", "definition"], ["lid", "TOP"]])


def zipped(start, unit):
    return gzip.compress(start) + gzip.compress(unit * (2**20 // len(unit))) * 1_000


def entities(base, levels, body):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return f'<!DOCTYPE r [<!ENTITY e0 "{base}">{nested}]>{body.format(f"&e{levels};")}'


def with_rows(rows):
    return rezipped(BOOK, SHEET, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


def parquet():
    pq.write_table(pa.table({"text": ["a" * 20_000_000]}), out := io.BytesIO(), compression="zstd")
    return out.getvalue()


EXPANDING = {
    "line.txt.gz": lambda: zipped(b"", b"a"),
    "lines.txt.gz": lambda: zipped(b"", b"\n"),
    "cell.csv.gz": lambda: zipped(b'term,definition\na,"', b"b\n"),
    "array.json.gz": lambda: zipped(b"[", b"{},"),
    "terms.obo.gz": lambda: zipped(b"[Term]\n", b"is_a: 1\n"),
    "entities.rdf": lambda: entities("ha", 9, RDF),
    "few-entities.rdf": lambda: entities("h", 6, RDF),
    "empty-entities.rdf": lambda: entities("", 12, RDF),
    "elements.tbx": lambda: entities("<term/>", 9, "<martif>{}</martif>"),
    "attribute.tbx": lambda: entities("ha", 9, '<martif type="{}"/>'),
    "deep.tbx": lambda: "<martif>" * 100_000,
    "prefix.ttl": lambda: f"{SKOS}@prefix p: <urn:{'a' * 100_000}> ." + "p:a p:b p:c ." * 10_000,
    "aliases.yml": lambda: (
        "a0: &a0 x y\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    ),
    "chain.yml": lambda: (
        "a0: &a0 x y\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2_000))
    ),
    "deep.yml": lambda: "[" * 100_000,
    "deep.json": lambda: '{"a":' * 200 + "1" + "}" * 200,
    "cell.xlsx": lambda: rezipped(BOOK, SHEET, lambda xml: xml.replace(b"TOP", b"a" * 20_000_000)),
    "far-row.xlsx": lambda: with_rows(b'<row r="2000000000"/>'),
    "far-cells.xlsx": lambda: with_rows(b'<row><c r="XFD3"/></row>' * 100_000),
    "cell.parquet": parquet,
}


@pytest.mark.parametrize("name", EXPANDING)
def test_a_small_file_that_expands_is_refused_by_a_stated_limit(name):
    content = EXPANDING[name]()
    assert len(content) < 2_000_000
    with pytest.raises(FactwiseError, match=f"{name}.*limit of"):
        read(name, content)
