"""Which parser reads a text or a file."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from factwise.documents.blocks import ParsedDocument
from factwise.documents.extraction import extracted
from factwise.documents.limits import (
    MAX_FILE_BYTES,
    MAX_MARKUP_BYTES,
    UnreadableError,
    check_characters,
    check_limit,
)
from factwise.documents.outline import blocks_of
from factwise.documents.records import is_records, json_problem, record_blocks
from factwise.errors import FactwiseError
from factwise.text.traced import Traced

Parser = Callable[[bytes], ParsedDocument]

_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_HTML_PAGE = re.compile(
    r"(?is)[\s\ufeff]*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)[\s>]"
)
_OLE = b"\xd0\xcf\x11\xe0"
# By ending: what such a file is, and what to do with it.
_OTHER_FORMATS = {
    "doc rtf odt pages docm dotx": "this kind of document is not read; save it as .docx or PDF",
    "xlsx xlsm xls ods numbers": "spreadsheets are not read as documents; save each sheet as CSV",
    "pptx ppt odp": "slides are not read; save them as PDF",
    "png jpg jpeg gif tif tiff bmp webp heic svg": "is a picture; make a PDF of it with OCR",
    "zip tgz tar bz2 xz 7z rar epub": "is an archive; unpack it",
}


def parse_text(text: str) -> ParsedDocument:
    """Read a string, be it plain text, Markdown, HTML or records. Offsets index it as given."""
    try:
        return _from_text(text, is_plain=True)
    except UnreadableError as error:
        raise FactwiseError(f"the text {error}") from None


def parse(name: str, data: bytes) -> ParsedDocument:
    """PDF and Word files are known by their first bytes, and the rest by their names."""
    check_limit(len(data), MAX_FILE_BYTES, "bytes")
    suffix = suffix_of(name)
    if data.startswith(b"\x1f\x8b") and not why_unread(suffix):
        data = _unzipped(data)
    if data.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("is encrypted; save a copy without the password")
    if not data.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF16):
        raise UnreadableError("is empty")
    if data.startswith(b"%PDF-"):
        parser: Parser = _pdf
    elif refusal := why_unread(suffix):
        raise UnreadableError(refusal)
    elif data.startswith(b"PK\x03\x04"):
        parser = _word
    else:
        parser = PARSERS.get(suffix, _plain)
    document = parser(data)
    if not document.blocks:
        raise UnreadableError("holds no text")
    return document


def suffix_of(name: str) -> str:
    """In lower case, less any `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def why_unread(suffix: str) -> str | None:
    return next((why for ends, why in _OTHER_FORMATS.items() if suffix in ends.split()), None)


def _unzipped(data: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_MARKUP_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableError("the gzip data is damaged or cut off; copy it again") from None
    check_limit(len(content), MAX_MARKUP_BYTES, "bytes when unpacked")
    return content


def _pdf(data: bytes) -> ParsedDocument:
    from factwise.documents.pdf import read_pdf

    return read_pdf(data)


def _word(data: bytes) -> ParsedDocument:
    from factwise.documents.word import word_elements

    return extracted(blocks_of(word_elements(data)))


def _html(data: bytes) -> ParsedDocument:
    from factwise.documents.html import html_elements

    return extracted(blocks_of(html_elements(Traced.copied(_decoded(data)))))


def _json(data: bytes) -> ParsedDocument:
    text = _decoded(data)
    check_characters(len(text))
    if problem := json_problem(text):
        raise UnreadableError(problem)
    return ParsedDocument(text, record_blocks(text))


def _delimited(data: bytes) -> ParsedDocument:
    from factwise.documents.delimited import delimited_elements

    text = _decoded(data)
    check_characters(len(text))
    return ParsedDocument(text, blocks_of(delimited_elements(text)))


def _plain(data: bytes, *, is_plain: bool = True) -> ParsedDocument:
    return _from_text(_decoded(data), is_plain=is_plain)


PARSERS: dict[str, Parser] = {
    "pdf": _pdf,
    "docx": _word,
    **dict.fromkeys(["html", "htm", "xhtml"], _html),
    **dict.fromkeys(["md", "markdown", "mdx"], partial(_plain, is_plain=False)),
    **dict.fromkeys(["txt", "text", "rst", "adoc", ""], _plain),
    **dict.fromkeys(["json", "jsonl", "ndjson"], _json),
    **dict.fromkeys(["csv", "tsv"], _delimited),
}


def _decoded(data: bytes) -> str:
    """By its byte order mark, or else in the first of `_ENCODINGS` that fits."""
    from bs4 import UnicodeDammit

    check_limit(len(data), MAX_MARKUP_BYTES, "bytes")
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if 50 * len(_CONTROL.findall(text, 0, 100_000)) > max(100, min(len(text), 100_000)):
        raise UnreadableError("is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text


def _from_text(text: str, *, is_plain: bool) -> ParsedDocument:
    check_characters(len(text))
    if is_records(text):
        return ParsedDocument(text, record_blocks(text))
    if _HTML_PAGE.match(text[:10_000]):
        from factwise.documents.html import html_elements

        return ParsedDocument(text, blocks_of(html_elements(Traced.copied(text))))
    from factwise.documents.markdown import markdown_elements

    breaks = [match.end() for match in re.finditer("\f", text)]
    blocks = blocks_of(markdown_elements(text, is_plain=is_plain), text)
    return ParsedDocument(text, blocks, (0, *breaks) if breaks else ())
