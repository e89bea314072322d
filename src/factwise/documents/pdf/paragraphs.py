"""A PDF's lines and tables to headings, paragraphs, list items and rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from factwise.documents.elements import MINOR_HEADING, Element, is_label, row
from factwise.documents.extraction import on_page
from factwise.documents.grids import Cell, grid_elements
from factwise.documents.pdf.flow import Paragraph, paragraphs_of
from factwise.documents.pdf.lines import Line
from factwise.documents.pdf.tables import Table
from factwise.text.traced import Traced

_LARGER, _LONGEST_HEADING = 1.07, 200
# In ems. A list that stands further from the last is in another column of the page.
_SMALLEST_INDENT, _LARGEST_INDENT = 0.4, 8.0


def elements_of(parts: list[Line | Table], leading: float) -> Iterator[Element]:
    body, is_typed = _body_type(parts)
    paragraphs = list(paragraphs_of(parts, leading, body))
    styles = (_style(own) for own in paragraphs if isinstance(own, list) and _is_large(own, body))
    # Of two styles of one size, the first to appear heads the other.
    ranked = sorted(dict.fromkeys(styles), key=lambda style: -style[0])
    ranks = {style: min(rank, MINOR_HEADING - 1) for rank, style in enumerate(ranked, start=1)}
    lists = _Lists()
    for own in paragraphs:
        if isinstance(own, Table):
            yield from grid_elements([list(map(_cell, cells)) for cells in own.rows], 0)
            lists = _Lists()
        elif own[0].is_aslant:
            yield row((), [_traced(own)])
        elif not is_typed and not own[0].marker and all(line.is_code for line in own):
            yield Element("code", _traced(own))
        elif _is_large(own, body):
            yield Element("heading", _traced(own), ranks[_style(own)])
            lists = _Lists()
        elif (
            all(line.is_bold for line in own)
            and is_label(_traced(own).text)
            and lists.is_outside(own[0])
        ):
            yield Element("heading", _traced(own), MINOR_HEADING)
            lists = _Lists()
        else:
            yield lists.element(own)


def _body_type(parts: list[Line | Table]) -> tuple[float, bool]:
    """Its size, and whether it is monospaced. Tables and code are often set smaller."""
    types: Counter[tuple[float, bool]] = Counter()
    for part in parts:
        for line in chain(*chain(*part.rows)) if isinstance(part, Table) else [part]:
            is_prose = not isinstance(part, Table) and not line.is_code
            types[line.size, line.is_code] += len(line.words) * (10 if is_prose else 1)
    return max(types, key=types.__getitem__, default=(0.0, False))


class _Lists:
    """Depth is read from indents."""

    def __init__(self) -> None:
        self._items: list[Line] = []
        self._lead: Line | None = None  # Of the last paragraph, if it ends in a colon.

    def is_outside(self, line: Line) -> bool:
        if line.marker:
            return line.marker.text[0].isdigit() and not self._items and not self._lead
        return not self._items or not _is_indented(line.left, self._items[0].left, line)

    def element(self, paragraph: Paragraph) -> Element:
        first = paragraph[0]
        if first.marker:
            self._close(first)
            self._items.append(first)
            is_cited = len(first.marker.text) > 1 and not first.marker.text[:-1].isdecimal()
            return Element("item", _traced(paragraph, marked=is_cited), len(self._items))
        left = min(line.left for line in paragraph if line.sheet is first.sheet)
        while self._items and not _is_indented(left, self._items[-1].left, first):
            self._items.pop()
        level = len(self._items) or int(
            bool(self._lead and _is_indented(left, self._lead.left, first))
        )
        if not level:
            self._lead = paragraph[-1] if paragraph[-1].text.endswith(":") else None
        return Element("paragraph", _traced(paragraph), level)

    def _close(self, item: Line) -> None:
        """Numbers may be set flush right, so a nested item's words must be indented too."""
        while self._items:
            last = self._items[-1]
            if _is_indented(item.left, last.left, item) and _is_indented(
                item.indent, last.indent, item
            ):
                return
            self._items.pop()
            if abs(item.left - last.left) > _LARGEST_INDENT * item.size:
                return


def _is_indented(left: float, outer: float, line: Line) -> bool:
    return _SMALLEST_INDENT < (left - outer) / line.size < _LARGEST_INDENT


def _is_large(paragraph: Paragraph, body: float) -> bool:
    text = " ".join(line.text for line in paragraph)
    is_prose = len(paragraph) > 1 and text.endswith(".") and not paragraph[0].is_bold
    return paragraph[0].size > _LARGER * body and len(text) <= _LONGEST_HEADING and not is_prose


def _style(heading: Paragraph) -> tuple[float, bool, bool]:
    return heading[0].size, heading[0].is_bold, heading[0].is_italic


def _cell(lines: list[Line]) -> Cell:
    elements = [Element("paragraph", _traced(lines))] if lines else []
    return Cell(elements, all(line.is_bold for line in lines))


def _traced(lines: list[Line], *, marked: bool = True) -> Traced:
    parts: list[Traced | str] = []
    for before, line in pairwise([None, *lines]):
        assert line
        text = (
            f"{line.marker.text} {line.text}" if line.marker and (before or marked) else line.text
        )
        parts += [
            " " if before and before.is_beside(line) else "\n",
            on_page(text, line.sheet.number),
        ]
    return Traced.joined(parts[1:])
