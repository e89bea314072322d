"""Glossaries in Markdown and HTML: tables, definition lists, lists of terms, and headings."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from factwise.documents.html import html_elements
from factwise.documents.limits import UnreadableError
from factwise.documents.markdown import markdown_elements
from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.lines import InputFile
from factwise.knowledge.importers import statements
from factwise.knowledge.importers.binary import SUGGEST
from factwise.knowledge.importers.options import Options
from factwise.knowledge.importers.page_lines import PROSE, Found, Line, list_tags
from factwise.knowledge.importers.page_sections import Section, sections_of
from factwise.knowledge.importers.page_tables import table_entries
from factwise.knowledge.records import Entry, Record, Skip
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS
from factwise.text.traced import Traced

_ASIDE = Skip("a note beside a definition")
_INTRODUCTION_BLOCKS = 3


def read_page(file: InputFile, options: Options, *, is_html: bool) -> Iterator[Record]:
    text = file.text(MAX_DOCUMENT_CHARACTERS)
    is_called_so = options.is_named or bool(statements.NAMES_A_GLOSSARY.search(file.path.name))
    try:
        elements = (
            html_elements(Traced.copied(text))
            if is_html
            else markdown_elements(text, is_plain=False)
        )
        sections = sections_of(elements, text, is_glossary=is_called_so)
        found = [(s, block) for s in sections for block in _blocks(s, text, options)]
    except (UnreadableError, FactwiseError) as error:
        raise file_error(file.path, str(error)) from None
    is_glossary = _is_glossary([block for _, block in found]) or _is_alphabetical(sections)
    records: list[Record] = []
    for section, block in found:
        records += (
            block.records if block.is_sure or is_glossary or section.holds_glossary else [PROSE]
        )
    if found and not any(isinstance(record, Entry) for record in records):
        raise file_error(file.path, _why_nothing(sections, options.survey.columns))
    return iter(records)


def _is_glossary(blocks: list[Found]) -> bool:
    """Any page has headings above text, and some bold words. A glossary has little else."""
    is_prose = [block.records == [PROSE] for block in blocks if block.records != [_ASIDE]]
    introduction = [*is_prose[:_INTRODUCTION_BLOCKS], False].index(False)
    return 2 * sum(is_prose[introduction:]) <= len(is_prose) - introduction


def _is_alphabetical(sections: list[Section]) -> bool:
    terms = [section.title.casefold() for section in sections if section.is_term]
    return len(terms) > 3 and sum(a <= b for a, b in pairwise(terms)) >= 0.9 * (len(terms) - 1)


def _why_nothing(sections: list[Section], columns: list[str]) -> str:
    are_rows = [line.element.kind == "row" for section in sections for line in section.lines]
    remedy = SUGGEST
    if columns and 2 * sum(are_rows) >= len(are_rows):
        names = excerpt(", ".join(columns), 80)
        remedy = f"its columns are {names}: name the ones to use with --term and --definition"
    formats = "--format markdown or html takes its headings as terms, and --format text its lines"
    return f"seems to be a document, not a glossary; {remedy}; {formats}"


def _blocks(section: Section, source: str, options: Options) -> Iterator[Found]:
    if section.is_listed:
        yield _listed(section, source)
    elif section.is_term:
        yield from _defined(section)
    else:
        for is_table, lines in groupby(section.lines, key=lambda line: line.element.kind == "row"):
            if is_table:
                yield from table_entries([line.element for line in lines], options)
            else:
                yield from map(_entry, lines)


def _listed(section: Section, source: str) -> Found:
    """Each <dd> is a sense."""
    parts = section.elements
    starts = [i for i, part in enumerate(parts) if not i or list_tags(part, source)[-1:] == ["dd"]]
    senses = [
        " ".join(part.traced.text for part in parts[start:stop])
        for start, stop in pairwise([*starts, len(parts)])
    ]
    others = [statements.link(name, "Synonym", section.title) for name in section.other_names]
    return Found([*statements.glossary_entry(section.title, senses or [""]), *others], is_sure=True)


def _defined(section: Section) -> Iterator[Found]:
    """The first paragraph defines the heading. What follows may be the page's foot."""
    lines = [line for line in section.lines if line.mark != "aside"]
    are_items = all(line.element.kind == "item" for line in lines)
    senses = lines[:1] + [line for line in lines[1:] if are_items or line.mark == "list"]
    texts = [
        line.text if line.term in ("", section.title) or line.mark == "sentence" else line.whole
        for line in senses
    ]
    is_listed = any(line.mark == "list" for line in senses)
    yield Found([*statements.glossary_entry(section.title, texts or [""])], is_sure=is_listed)
    yield from [Found([PROSE])] * (len(lines) - len(senses))
    yield from [Found([_ASIDE])] * (len(section.lines) - len(lines))


def _entry(line: Line) -> Found:
    if not line.term:
        return Found([_ASIDE if line.mark == "aside" else PROSE])
    if line.mark == "sentence":
        return Found([statements.storable(Entry(line.text))])
    return Found([*statements.glossary_entry(line.term, [line.text])], is_sure=line.mark == "list")
