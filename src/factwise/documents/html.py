"""HTML to elements, each character traced to the markup."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from factwise.documents.elements import MINOR_HEADING, TITLE, Element, is_label, prose
from factwise.documents.grids import Cell, grid_elements
from factwise.documents.limits import MAX_DEPTH, UnreadableError
from factwise.pauses import pause
from factwise.text.traced import Traced


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNSHOWN = _tags("script style noscript template svg nav select iframe object canvas del s strike")
_UNSHOWN_ROLES = frozenset(["navigation", "search", "contentinfo"])
_UNSHOWN_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_VOID = _tags("area base br col embed hr img input link meta source track wbr")
_HEADINGS = {
    "title": TITLE,
    **{f"h{rank}": rank for rank in range(1, 7)},
}
_LABELS = frozenset(["dt", "summary", "caption", "legend"])
_LISTS = frozenset(["ul", "ol", "menu"])
_BLOCKS = _tags(
    "address article aside blockquote body dd details div dl fieldset figcaption figure"
    " footer form head header hr li main p pre section table td th tr"
).union(_HEADINGS, _LABELS, _LISTS)
_BOLD = frozenset(["b", "strong"])
_ENTITY = re.compile(r"&(?:#[xX]?[0-9a-fA-F]{1,8}|\w{1,32});?")
_MOST_OPEN_TAGS = 50
_DAMAGED = "has damaged HTML; save the page again"
_WRAP = re.compile(r"[\r\n]")


def html_elements(source: Traced) -> list[Element]:
    reader = _Reader(source)
    try:
        reader.feed(source.text)
        # The parser reads on to the end again from each tag that is left open.
        if reader.rawdata.count("<") > _MOST_OPEN_TAGS:
            raise UnreadableError(_DAMAGED)
        reader.close()
    except AssertionError:  # How the parser refuses an unknown <![...]> section.
        raise UnreadableError(_DAMAGED) from None
    return reader.finish()


@dataclass
class _Table:
    """A cell holds elements, since a table may serve only to lay a page out."""

    outside: list[Element]
    rows: list[list[Cell]] = field(default_factory=list)


class _Reader(HTMLParser):
    def __init__(self, source: Traced) -> None:
        super().__init__(convert_charrefs=False)
        self._source = source
        self._lines = [0, *(match.end() for match in re.finditer("\n", source.text))]
        self._elements: list[Element] = []
        self._parts: list[Traced | str] = []
        self._tables: list[_Table] = []
        self._unshown: list[str] = []
        self._role = ""
        self._depth = self._bold = 0
        self._opens_item = self._has_plain = self._in_head = False

    def finish(self) -> list[Element]:
        self._flush()
        while self._tables:
            self._close_table()
        return self._elements

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if self._unshown:
            if tag == self._unshown[0]:
                self._unshown.append(tag)
        elif tag not in _VOID and _is_unshown(tag, values, self._role):
            self._unshown = [tag]
        elif tag == "br":
            self._parts.append("\n")
        elif tag in _BOLD:
            self._bold += 1
        elif tag == "sup":
            self._parts.append(" ")
        elif tag in ("thead", "tbody", "tfoot"):
            self._in_head = tag == "thead"
        elif tag in _BLOCKS:
            self._flush()
            self._open(tag, values)

    def handle_endtag(self, tag: str) -> None:
        if self._unshown:
            if tag == self._unshown[0]:
                self._unshown.pop()
        elif tag in _BOLD:
            self._bold = max(0, self._bold - 1)
        elif tag == "thead":
            self._in_head = False
        elif tag in _BLOCKS:
            self._flush()
            self._role = "" if tag == self._role else self._role
            if tag in _LISTS:
                self._depth, self._opens_item = max(0, self._depth - 1), False
            elif tag in ("dl", "details"):  # An empty heading ends the last term's reach.
                self._elements.append(Element("heading", Traced.written(""), MINOR_HEADING))
            elif tag == "table" and self._tables:
                self._close_table()

    def handle_data(self, data: str) -> None:
        if not self._unshown:
            start = self._offset()
            piece = self._source[start : start + len(data)]
            self._parts.append(Traced(_WRAP.sub(" ", piece.text), piece.starts, piece.ends))
            self._has_plain |= not self._bold and bool(data.strip(": \n\t"))

    def handle_entityref(self, name: str) -> None:
        start = self._offset()
        if not self._unshown and (entity := _ENTITY.match(self._source.text, start)):
            piece = self._source[start : entity.end()]
            self._parts.append(piece.replaced(_ENTITY, html.unescape(entity[0])))

    handle_charref = handle_entityref

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _open(self, tag: str, values: dict[str, str]) -> None:
        if tag in _HEADINGS or tag in _LABELS or tag == "pre":
            self._role = tag
        elif tag in ("dd", "li", "td", "th", "body", "table"):
            self._role = ""
        self._depth += tag in _LISTS
        self._opens_item |= tag == "li"
        if tag == "table":
            self._tables.append(_Table(self._elements))
            self._in_head = False
        elif self._tables and tag in ("tr", "td", "th"):
            rows = self._tables[-1].rows
            if tag == "tr" or not rows:
                rows.append([])
            if tag != "tr":
                self._elements = []
                across, down = (_count(values.get(name, "")) for name in ("colspan", "rowspan"))
                rows[-1].append(Cell(self._elements, tag == "th" or self._in_head, across, down))
        if len(self._tables) > MAX_DEPTH:
            raise UnreadableError(f"tables are nested over {MAX_DEPTH} deep; save the page again")

    def _close_table(self) -> None:
        table = self._tables.pop()
        self._elements = table.outside
        self._elements += grid_elements(table.rows, self._depth)

    def _flush(self) -> None:
        pause()
        traced, is_bold = Traced.joined(self._parts).strip(), not self._has_plain
        self._parts, self._has_plain = [], False
        if not traced:
            return
        depth = min(self._depth, MAX_DEPTH)
        if self._role in _HEADINGS:
            elements = [Element("heading", traced, _HEADINGS[self._role])]
        elif self._role == "pre":
            elements = [Element("code", traced, depth)]
        elif self._opens_item:
            elements = prose(traced, max(1, depth), is_item=True)
        elif self._role in ("dt", "summary") or (is_bold and is_label(traced.text) and not depth):
            elements = [Element("heading", traced, MINOR_HEADING)]
        else:
            elements = prose(traced, depth)
        self._opens_item = False
        self._elements += elements


def _is_unshown(tag: str, values: dict[str, str], role: str) -> bool:
    if tag == "button":  # One that opens an answer bears its question.
        return not role and "aria-expanded" not in values
    if tag in _UNSHOWN or values.get("role") in _UNSHOWN_ROLES:
        return True
    # A hidden <div> is often a tab or an answer that a click opens.
    return tag in ("span", "a") and (
        "hidden" in values
        or "headerlink" in values.get("class", "")
        or _UNSHOWN_STYLE.search(values.get("style", "")) is not None
    )


def _count(value: str) -> int:
    return max(1, int(value)) if value.isdecimal() and len(value) < 5 else 1
