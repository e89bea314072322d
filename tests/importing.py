"""Reading a file as an import does, without a store."""

import io
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from openpyxl import Workbook

from factwise.knowledge.importers import read_items
from factwise.knowledge.records import Entry, Skip, Survey

SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/> .
"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns:s="http://www.w3.org/2004/02/skos/core#"><s:Concept rdf:about="urn:a">
<s:prefLabel>hat</s:prefLabel><s:altLabel>{}</s:altLabel></s:Concept></rdf:RDF>"""


class Read(NamedTuple):
    facts: list[str]
    skipped: Counter
    survey: Survey


def read_path(path, format=None, columns=None, **options):
    survey = Survey()
    records = list(read_items(path, format, columns or {}, survey=survey, **options))
    facts = [record.text for record in records if isinstance(record, Entry)]
    return Read(facts, Counter(r.reason for r in records if isinstance(r, Skip)), survey)


def read(name, content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_path(path, **options)


def workbook(*sheets, change=lambda book: None):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def rezipped(content, name, change):
    from zipfile import ZIP_DEFLATED, ZipFile

    with (
        ZipFile(io.BytesIO(content)) as old,
        ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as new,
    ):
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return out.getvalue()
