"""Each page's words and drawings, as PDFium finds them, in the order in which they are drawn."""

import ctypes
import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from factwise.documents.limits import (
    MAX_MARKUP_BYTES,
    MAX_PAGES,
    MAX_UNPACKED_BYTES,
    UnreadableError,
    check_characters,
    check_limit,
)
from factwise.documents.pdf.drawings import drawings_of
from factwise.pauses import pause

_LOCK = threading.Lock()  # PDFium serves one thread at a time.
# PDFium puts \x02 or \ufffe for a hyphen that ends a line, and leaves out the line's end.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_HYPHENS = str.maketrans("\x02\ufffe", "--")
_NO_LETTER = re.compile("[\x00-\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb"stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_MOST_DRAWINGS, _FEWEST_WORDS = 20_000, 15


class Box(NamedTuple):
    """In points, rightwards and downwards as the page is read."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    """It `is_placed` if no space was written before it, and the pen only moved."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    is_placed: bool = False


@dataclass
class Page:
    """`aslant` has the words of stamps and watermarks. A page `is_unread` if it is a picture."""

    number: int
    frame: Box = Box(0, 0, 0, 0)  # noqa: RUF009 (a tuple)
    words: list[Word] = field(default_factory=list)
    aslant: list[str] = field(default_factory=list)
    drawings: list[Box] = field(default_factory=list)
    is_unread: bool = False


def pages_of(data: bytes) -> Iterator[Page]:
    _check_expansion(data)
    with _LOCK:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise UnreadableError("is encrypted; save a copy without the password") from None
            raise UnreadableError("is damaged, or is no PDF file; copy it again") from None
        count, size = len(document), 0
    try:
        check_limit(count, MAX_PAGES, "pages")
        for number in range(count):
            pause()
            page = Page(number, is_unread=True)
            with _LOCK, suppress(pdfium.PdfiumError), closing(document[number]) as own:
                page = _page(own, number)
            check_characters(size := size + sum(len(word.text) + 1 for word in page.words))
            yield page
    finally:
        with _LOCK:
            document.close()


def _check_expansion(data: bytes) -> None:
    """PDFium has no limit of its own. It does not unpack pictures to find text."""
    total, view = 0, memoryview(data)
    for stream in _STREAM.finditer(data):
        entries = data[max(0, stream.start() - 500) : stream.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", stream.end())
        if entries.endswith(b"end") or _PICTURE.search(entries):
            continue
        if end < 0:
            return
        content: bytes | memoryview = view[stream.end() : end]
        with suppress(zlib.error):
            while content := zlib.decompressobj().decompress(content, MAX_MARKUP_BYTES + 1):
                total += len(content)
                if len(content) > MAX_MARKUP_BYTES or total > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES if total > MAX_UNPACKED_BYTES else MAX_MARKUP_BYTES
                    raise UnreadableError(
                        f"unpacks to more than the limit of {limit:,} bytes; split it"
                    )


def _page(source: Any, number: int) -> Page:
    with closing(source.get_textpage()) as text:
        check_characters(text.count_chars())
        found = list(_words(text.raw, text.count_chars()))
    angles = Counter(angle for angle, _ in found)
    angle = angles.most_common(1)[0][0] if angles else 0
    page = Page(number, _upright(source.get_bbox(), angle))
    page.words = [word for own, word in found if own == angle]
    page.aslant = [word.text for own, word in found if own != angle]
    letters = "".join(word.text for word in page.words)
    if 2 * len(_NO_LETTER.findall(letters)) > len(letters):
        return Page(number, is_unread=True)
    area = (page.frame.right - page.frame.left) * (page.frame.bottom - page.frame.top)
    for bounds, is_picture in islice(drawings_of(source.raw), _MOST_DRAWINGS):
        page.drawings.append(box := _upright(bounds, angle))
        is_large = 2 * (box.right - box.left) * (box.bottom - box.top) > area
        # A scanner may stamp a few words on its picture.
        page.is_unread |= is_picture and (not found or (is_large and len(found) < _FEWEST_WORDS))
    return page


def _words(text: Any, count: int) -> Iterator[tuple[int, Word]]:
    """Each with the angle at which it is written."""
    codes = [raw.FPDFText_GetUnicode(text, index) for index in range(count)]
    letters = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
    x, y, matrix, edges = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    name = ctypes.create_string_buffer(200)
    for match in _WORD.finditer(letters):
        first, last = match.start(), match.end() - 1
        raw.FPDFText_GetMatrix(text, first, matrix)
        raw.FPDFText_GetCharOrigin(text, first, x, y)
        raw.FPDFText_GetLooseCharBox(text, last, edges)
        name.value = b""
        raw.FPDFText_GetFontInfo(text, first, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(text, first)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b + x.value + y.value):
            continue
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        origin = _upright((x.value, y.value, x.value, y.value), angle)
        right = _upright((edges.left, edges.bottom, edges.right, edges.top), angle).right
        word = match[0].translate(_HYPHENS)
        if not word.isascii():
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        font = name.value.decode("latin-1")
        is_placed = raw.FPDFText_IsGenerated(text, first - 1) == 1
        right, size = max(right, origin.left), max(1.0, size)
        yield angle, Word(word, origin.left, right, origin.top, size, font, is_placed)


def _upright(bounds: tuple[float, ...], angle: int) -> Box:
    """From PDF's left, bottom, right and top, for text that is written at `angle`."""
    left, bottom, right, top = bounds
    match angle:
        case 90:
            return Box(bottom, left, top, right)
        case 180:
            return Box(-right, bottom, -left, top)
        case 270:
            return Box(-top, -right, -bottom, -left)
    return Box(left, -top, right, -bottom)
