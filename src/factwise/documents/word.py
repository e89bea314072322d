"""Word's .docx files to elements."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from factwise.documents.elements import MINOR_HEADING, TITLE, Element, is_label, prose, row
from factwise.documents.grids import Cell, grid_elements
from factwise.documents.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, UnreadableError
from factwise.pauses import pause
from factwise.text.traced import Traced

Node = Any  # An element of lxml, which has no types of its own.

_P, _TABLE, _ROW, _CELL, _RUN, _TEXT, _BOX = (
    qn(f"w:{tag}") for tag in ("p", "tbl", "tr", "tc", "r", "t", "txbxContent")
)
_MARKS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FORMULA = qn("m:t")
# Tracked deletions, and the second copy of a text box that is kept for older programs.
_UNSHOWN = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_LIST_STYLE = re.compile(r"list(?: (bullet|number|continue))?(?: ([2-9]))?")
_CODE_STYLE = re.compile(r"\bcode\b|preformatted")
_LONGEST_HEADING, _STYLE_ANCESTORS = 200, 10


def word_elements(data: bytes) -> list[Element]:
    try:
        _check_expansion(data)
        part = docx.Document(io.BytesIO(data)).part
        reader = _Reader(part.styles.element)
        margins = [
            element.traced
            for node in _related(part, "header", "footer")
            for element in reader.elements(node)
        ]
        # What stands on every page is read once, and under no heading.
        elements = [
            row((), [own])
            for own in {own.text: own for own in margins if not own.text.isdigit()}.values()
        ]
        elements += reader.elements(part.element.body)
        if notes := [
            own for node in _related(part, "footnotes", "endnotes") for own in reader.elements(node)
        ]:
            elements += [Element("heading", Traced.copied("Notes"), 1), *notes]
    except (UnreadableError, MemoryError):
        raise
    except Exception:  # zipfile, zlib, lxml and python-docx each raise their own.
        raise UnreadableError("is damaged, or is no Word file; save it again as .docx") from None
    return elements


def _check_expansion(data: bytes) -> None:
    """zipfile unpacks no more than the sizes that an archive declares."""
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    markup = sum(
        own.file_size
        for own in members
        if "/media/" not in own.filename and "/embeddings/" not in own.filename
    )
    for size, limit in (
        (markup, MAX_MARKUP_BYTES),
        (sum(own.file_size for own in members), 2 * MAX_FILE_BYTES),
    ):
        if size > limit:
            raise UnreadableError(f"unpacks to more than the limit of {limit:,} bytes; split it")


def _related(part: Any, *kinds: str) -> list[Node]:
    links = (link for link in part.rels.values() if link.reltype.rpartition("/")[2] in kinds)
    return [parse_xml(link.target_part.blob) for link in links if not link.is_external]


class _Reader:
    def __init__(self, styles: Node) -> None:
        self._styles = {own.get(qn("w:styleId")): own for own in styles.findall(qn("w:style"))}
        self._lineage = cache(self._ancestors)
        self._depth = 0  # Of the last list item, until a paragraph at the margin ends its list.

    def elements(self, parent: Node) -> Iterator[Element]:
        for node in _within(parent, _P, _TABLE):
            pause()
            if node.tag == _TABLE:
                yield from grid_elements(self._rows(node), 0)
            else:
                yield from self._paragraph(node)
                for box in _within(node, _BOX):
                    yield from self.elements(box)

    def _paragraph(self, node: Node) -> list[Element]:
        runs = [(run, _text(run)) for run in _within(node, _RUN, _FORMULA)]
        traced = Traced.copied("".join(text for _, text in runs)).strip()
        if not traced:
            return []
        styles = self._lineage(_value(node, "pPr/pStyle"))
        names = [(_value(style, "name") or "").lower() for style in styles]
        rank = _rank(names, _setting([node, *styles], "pPr/outlineLvl"))
        if rank is not None and len(traced) <= _LONGEST_HEADING:
            self._depth = 0
            return [Element("heading", traced, rank)]
        if names and _CODE_STYLE.search(names[0]):
            return [Element("code", traced)]
        listed = _LIST_STYLE.fullmatch(names[0]) if names else None
        depth = int(listed[2] or 1) if listed else 0
        if listed and listed[1] == "continue":
            return prose(traced, depth)
        if depth or _setting([node, *styles], "pPr/numPr/numId") not in (None, "0"):
            own = 1 + int(_setting([node, *styles], "pPr/numPr/ilvl") or 0)
            self._depth = max(depth, own)
            return prose(traced, self._depth, is_item=True)
        indent = _found([node, *styles], "pPr/ind")
        if self._depth and indent is not None and indent.get(_path("left"), "0") != "0":
            return prose(traced, self._depth)
        self._depth = 0
        shown = (run for run, text in runs if text.strip(": \n"))
        if is_label(traced.text) and all(self._is_bold(run, styles) for run in shown):
            return [Element("heading", traced, MINOR_HEADING)]
        return prose(traced, 0)

    def _is_bold(self, run: Node, styles: list[Node]) -> bool:
        return _is_on([run, *self._lineage(_value(run, "rPr/rStyle")), *styles], "rPr/b")

    def _rows(self, table: Node) -> list[list[Cell]]:
        rows = []
        above: dict[int, Cell] = {}
        for node in _within(table, _ROW):
            if node.find(_path("trPr/del")) is not None:
                continue
            cells = [Cell([]) for _ in range(min(50, int(_value(node, "trPr/gridBefore") or 0)))]
            column = len(cells)
            for own in _within(node, _CELL):
                if _value(own, "tcPr/vMerge") in ("", "continue") and column in above:
                    cell = above[column]
                else:
                    across = int(_value(own, "tcPr/gridSpan") or 1)
                    cell = Cell(list(self.elements(own)), _is_on([node], "trPr/tblHeader"), across)
                cells.append(cell)
                above[column] = cell
                column += cell.across
            rows.append(cells)
        return rows

    def _ancestors(self, name: str | None) -> list[Node]:
        """A style, then those that it is based on."""
        styles: list[Node] = []
        while name and name in self._styles and len(styles) < _STYLE_ANCESTORS:
            styles.append(self._styles[name])
            name = _value(styles[-1], "basedOn")
        return styles


def _rank(names: list[str], outline_level: str | None) -> int | None:
    if names[:1] == ["title"]:
        return TITLE
    if outline_level is not None:
        return None if int(outline_level) > 8 else 1 + int(outline_level)
    return next(
        (int(match[1]) for name in names if (match := _HEADING_STYLE.fullmatch(name))), None
    )


def _within(parent: Node, *tags: str) -> Iterator[Node]:
    """The outermost of these, through links, insertions and content controls."""
    for node in parent:
        if node.tag in tags:
            yield node
        elif node.tag not in _UNSHOWN:
            yield from _within(node, *tags)


def _text(run: Node) -> str:
    if run.tag == _FORMULA:
        return str(run.text or "")
    if _is_on([run], "rPr/vanish") or _is_on([run], "rPr/strike"):
        return ""
    text = "".join((own.text or "") if own.tag == _TEXT else _MARKS.get(own.tag, "") for own in run)
    # A raised figure must not become one more digit of the number before it.
    return (
        f" {text}" if text[:1].isdigit() and _value(run, "rPr/vertAlign") == "superscript" else text
    )


@cache
def _path(names: str) -> str:
    return "/".join(qn(f"w:{name}") for name in names.split("/"))


def _found(nodes: list[Node], names: str) -> Node:
    """In the first of a paragraph and its styles that has it."""
    return next((own for node in nodes if (own := node.find(_path(names))) is not None), None)


def _setting(nodes: list[Node], names: str) -> str | None:
    """Empty for one that is there without a value."""
    found = _found(nodes, names)
    return None if found is None else str(found.get(_path("val"), ""))


def _value(node: Node, names: str) -> str | None:
    return _setting([node], names)


def _is_on(nodes: list[Node], names: str) -> bool:
    return _setting(nodes, names) not in (None, "0", "false", "off")
