"""The bounds of what a page draws besides text: pictures, bullets and the rules of tables."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

_LARGEST_BULLET, _MOST_STROKES = 12, 2_000


class Drawing(NamedTuple):
    bounds: tuple[float, ...]  # Left, bottom, right and top, in the page's own coordinates.
    is_picture: bool = False


def drawings_of(page: Any) -> Iterator[Drawing]:
    count = raw.FPDFPage_CountObjects(page)
    return _drawings((raw.FPDFPage_GetObject(page, index) for index in range(count)), PdfMatrix())


def _drawings(objects: Iterator[Any], matrix: Any) -> Iterator[Drawing]:
    edges, fills, strokes = [ctypes.c_float() for _ in range(4)], ctypes.c_int(), ctypes.c_int()
    for own in objects:
        kind = raw.FPDFPageObj_GetType(own)
        if kind == raw.FPDF_PAGEOBJ_FORM:  # A group with coordinates of its own.
            count = raw.FPDFFormObj_CountObjects(own)
            members = (raw.FPDFFormObj_GetObject(own, index) for index in range(count))
            yield from _drawings(members, _matrix(own).multiply(matrix))
        elif kind != raw.FPDF_PAGEOBJ_TEXT and raw.FPDFPageObj_GetBounds(own, *edges):
            left, bottom, right, top = bounds = matrix.on_rect(*(edge.value for edge in edges))
            is_stroked = raw.FPDFPath_GetDrawMode(own, fills, strokes) and strokes.value
            if is_stroked and min(right - left, top - bottom) > _LARGEST_BULLET:
                yield from _strokes(own, _matrix(own).multiply(matrix))
            else:
                yield Drawing(bounds, kind == raw.FPDF_PAGEOBJ_IMAGE)


def _strokes(path: Any, matrix: Any) -> Iterator[Drawing]:
    """One path may draw a whole grid."""
    x, y, last = ctypes.c_float(), ctypes.c_float(), (0.0, 0.0)
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_STROKES)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield Drawing(matrix.on_rect(*last, x.value, y.value))
        last = x.value, y.value


def _matrix(drawing: Any) -> Any:
    own = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
    raw.FPDFPageObj_GetMatrix(drawing, own)
    return PdfMatrix.from_raw(own)
