"""What a parser finds, before its context is known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from factwise.documents.blocks import Kind
from factwise.documents.limits import MAX_COLUMNS, check_limit
from factwise.text.traced import Traced
from factwise.text.wrapping import LIST_MARKER, is_finished, tidied
from factwise.types import Span

TITLE = 0
# A bold line, or a term above its definition, ranks below every true heading.
MINOR_HEADING = 10
_LONGEST_LABEL, _LONGEST_COLUMN_NAME = 100, 80


@dataclass(frozen=True, slots=True)
class Element:
    """`level` is a heading's rank, or the number of lists that stand around anything else."""

    kind: Kind
    traced: Traced
    level: int = 0
    cells: tuple[tuple[str, str], ...] = ()
    span: Span | None = None


def is_label(text: str) -> bool:
    """Would this be a heading, if it stood alone in bold?"""
    return len(text) <= _LONGEST_LABEL and (not is_finished(text) or text.endswith("?"))


def paragraph(traced: Traced, level: int) -> Element:
    """Or an item, if it begins with a typed marker. A clause keeps the number that others cite."""
    if not (marker := LIST_MARKER.match(traced.text)):
        return Element("paragraph", traced, level)
    label = marker[0].strip()
    level += 1 + (label[0] == "(" or label[0].isalpha())
    is_cited = len(label) > 1 and not label.removesuffix(".").isdecimal()
    return Element("item", traced if is_cited else traced[marker.end() :], level)


def prose(traced: Traced, level: int, *, is_item: bool = False) -> list[Element]:
    """A paragraph or item in which line breaks and typed markers may stand for a list."""
    breaks = [
        m.end() for m in re.finditer("\n", traced.text) if LIST_MARKER.match(traced.text, m.end())
    ]
    first, *rest = (traced[a:b].strip() for a, b in pairwise([0, *breaks, len(traced)]))
    opening = Element("item", first, level) if is_item else paragraph(first, level)
    return [opening, *(paragraph(part, level) for part in rest)]


def row(
    columns: Sequence[str], cells: Sequence[Traced], level: int = 0, span: Span | None = None
) -> Element:
    """A table's row as a sentence, each value after its column's name."""
    check_limit(len(cells), MAX_COLUMNS, "columns")
    names = [name.rstrip(": ")[:_LONGEST_COLUMN_NAME] for name in columns[: len(cells)]]
    names += [""] * (len(cells) - len(names))
    pairs = [(name, cell) for name, cell in zip(names, map(tidied, cells), strict=True) if cell]
    parts: list[Traced | str] = []
    for number, (name, cell) in enumerate(pairs, start=1):
        mark = "" if is_finished(cell.text) else "." if number == len(pairs) else ";"
        parts += [f"{name}: " if name else "", cell, f"{mark} "]
    named = tuple((name, cell.text) for name, cell in pairs)
    return Element("row", Traced.joined(parts).strip(), level, named, span)
