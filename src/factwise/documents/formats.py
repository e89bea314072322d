"""Which parser reads a text or a file."""

import re

from factwise.documents.blocks import ParsedDocument
from factwise.documents.limits import UnreadableError, check_characters
from factwise.documents.markdown import markdown_elements
from factwise.documents.outline import blocks_of
from factwise.documents.records import is_records, record_blocks
from factwise.errors import FactwiseError, file_error


def parse_text(text: str) -> ParsedDocument:
    """Read a string, be it plain text, Markdown, HTML or records. Offsets index it as given."""
    try:
        return _from_text(text, is_plain=True)
    except UnreadableError as error:
        raise FactwiseError(f"the text {error}") from None


def read_document(name: str, data: bytes) -> ParsedDocument:
    try:
        is_plain = not name.lower().endswith((".md", ".markdown"))
        return _from_text(data.decode("utf-8-sig"), is_plain=is_plain)
    except UnicodeDecodeError:
        raise file_error(name, "not UTF-8 text; save the file as UTF-8") from None
    except UnreadableError as error:
        raise file_error(name, str(error)) from None


def _from_text(text: str, *, is_plain: bool) -> ParsedDocument:
    check_characters(len(text))
    if is_records(text):
        return ParsedDocument(text, record_blocks(text))
    breaks = [match.end() for match in re.finditer("\f", text)]
    blocks = blocks_of(markdown_elements(text, is_plain=is_plain), text)
    return ParsedDocument(text, blocks, (0, *breaks) if breaks else ())
