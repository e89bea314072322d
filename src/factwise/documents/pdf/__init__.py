"""PDF files. They hold only placed letters and strokes, so structure is read from the layout."""

from dataclasses import replace
from itertools import chain

from factwise.documents.blocks import ParsedDocument
from factwise.documents.elements import row
from factwise.documents.extraction import extracted, on_page
from factwise.documents.limits import UnreadableError
from factwise.documents.outline import blocks_of
from factwise.documents.pdf.flow import usual_leading
from factwise.documents.pdf.lines import lines_of
from factwise.documents.pdf.margins import without_margins
from factwise.documents.pdf.markers import with_markers
from factwise.documents.pdf.pages import pages_of
from factwise.documents.pdf.paragraphs import elements_of
from factwise.documents.pdf.tables import with_tables

_PAGES_NAMED = 10


def read_pdf(data: bytes) -> ParsedDocument:
    pages, unread = [], []
    for page in pages_of(data):
        pages.append(with_markers(lines_of(page)))
        if page.is_unread:
            unread.append(page.number + 1)
    if unread and all(number in unread or not lines for number, lines in enumerate(pages, start=1)):
        raise UnreadableError("is scanned, or its text cannot be copied; run OCR on it first")
    lines, running = without_margins(pages)
    # What stands on every page is read once, and under no heading.
    once = (row((), [on_page(text, 0)]) for text in running)
    leading = usual_leading(lines)
    elements = elements_of(with_tables(lines, leading), leading)
    document = extracted(blocks_of(chain(once, elements)), is_paged=True)
    return replace(document, warnings=(_warning(unread),) if unread else ())


def _warning(pages: list[int]) -> str:
    numbers = ", ".join(map(str, pages[:_PAGES_NAMED]))
    more = f" and {len(pages) - _PAGES_NAMED:,} more" if len(pages) > _PAGES_NAMED else ""
    which = f"pages {numbers}{more} are" if len(pages) > 1 else f"page {numbers} is"
    return f"{which} scanned or damaged, and not read; run OCR on the file"
