"""Markdown and plain text to elements. One parser reads both, as a string does not say which."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from factwise.documents.blocks import LINE_END
from factwise.documents.elements import MINOR_HEADING, TITLE, Element, is_label, paragraph, row
from factwise.documents.inline import without_marks
from factwise.documents.limits import MAX_DEPTH, UnreadableError
from factwise.documents.plain import typed_structure
from factwise.documents.templates import front_matter, without_tags
from factwise.pauses import pause
from factwise.text.traced import Traced
from factwise.text.wrapping import LIST_MARKER, paragraph_starts, tidied

# People indent prose far more often than code, so indenting does not make code.
_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2, "inline_definitions": True})
    .enable("table")
    .disable(["code", "inline", "text_join"])
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ROW_PREFIX = re.compile(r"[\s>]*")
_ALL_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).){1,100}\1:?")
_LINK_TARGET = re.compile(r"[/#@]|\.\w")
_LONGEST_HEADING = 200


def _pause_rule(*_: object) -> bool:
    """The parser takes a whole text in one call, but tries this rule at each block."""
    pause()
    return False


_PARSER.block.ruler.before("table", "pause", _pause_rule)


def markdown_elements(text: str, *, is_plain: bool) -> Iterator[Element]:
    """In plain text a short line stands alone; in Markdown the next line continues it."""
    title, body = front_matter(text)
    if title:
        yield Element("heading", title, TITLE)
    yield from _Reader(" " * body + without_tags(text[body:]), text, is_plain).elements()


class _Reader:
    def __init__(self, masked: str, text: str, is_plain: bool) -> None:
        self._masked, self._text, self._is_plain = masked, text, is_plain
        self._lines = [0, *(match.end() for match in LINE_END.finditer(masked)), len(masked)]
        self._references: dict[str, Any] = {}
        self._depth, self._opens_item = 0, False

    def elements(self) -> Iterator[Element]:
        tokens = _PARSER.parse(self._masked, self._references)
        columns: list[str] | None = None
        for token, following in pairwise([*tokens, Token("end", "", 0)]):
            if token.level >= MAX_DEPTH:
                raise UnreadableError(f"lists or quotations are nested over {MAX_DEPTH // 2} deep")
            match token.type:
                case "list_item_open" | "list_item_close":
                    self._depth += token.nesting
                    self._opens_item = token.nesting > 0
                    if following.type == "list_item_close" and token.nesting > 0 and token.info:
                        yield self._prose(self._whole(token))  # "42." is an answer, not a list.
                case "heading_open" if len(following.content) <= _LONGEST_HEADING:
                    heading = self._plain(self._content(following))
                    is_prose = token.markup == "-" and heading.text.endswith(".")
                    level = int(token.tag[1])
                    yield self._prose(heading) if is_prose else Element("heading", heading, level)
                case "paragraph_open" | "heading_open":
                    yield from self._paragraph(self._content(following))
                case "table_open":
                    columns, header = None, []
                case "tr_open" if columns is None:
                    header = self._cells(token)
                    columns = [tidied(cell).text for cell in header]
                case "thead_close" if following.type == "table_close":
                    yield row((), header, self._depth)
                case "tr_open":
                    span = self._whole(token).locate()
                    yield row(columns or (), self._cells(token), self._depth, span)
                case "fence":
                    yield Element("code", self._code(token), self._depth)
                case "html_block":
                    yield from self._html(self._whole(token))
                case "definition" if not _LINK_TARGET.search(token.meta["url"]):
                    yield self._prose(self._whole(token))  # "[Ann]: Yes" defines no link.

    def _paragraph(self, source: Traced) -> Iterator[Element]:
        first = next(source.lines())
        if not self._depth and _ALL_BOLD.fullmatch(first.text.strip()):
            label = self._plain(first).strip()
            is_whole = len(first) == len(source) or source.text[len(first) + 1].isupper()
            if is_whole and is_label(label.text):
                yield Element("heading", label, MINOR_HEADING)
                source = source[len(first) + 1 :]
        plain = self._plain(source)
        if not self._opens_item and (typed := typed_structure(plain, self._depth)):
            yield from typed
            return
        lines = plain.text.split("\n")
        starts = set(paragraph_starts(lines))
        first_offset = offset = 0
        for number, line in enumerate(lines):
            is_apart = number in starts and (self._is_plain or _is_set_apart(line))
            place = max(0, plain.starts[offset]) if line else 0
            if number and (is_apart or self._text.endswith("\f", 0, place)):
                yield self._prose(plain[first_offset : offset - 1])
                first_offset = offset
            offset += len(line) + 1
        yield self._prose(plain[first_offset:])

    def _prose(self, traced: Traced) -> Element:
        is_item, self._opens_item = self._opens_item, False
        return Element("item", traced, self._depth) if is_item else paragraph(traced, self._depth)

    def _html(self, source: Traced) -> Iterator[Element]:
        from factwise.documents.html import html_elements

        for element in html_elements(source):
            is_heading = element.kind == "heading"
            yield element if is_heading else replace(element, level=element.level + self._depth)

    def _cells(self, token: Token) -> list[Traced]:
        """Split here, as the parser drops the cells that a row has beyond its header's."""
        line = self._whole(token)
        prefix = _ROW_PREFIX.match(line.text)
        line = line[prefix.end() if prefix else 0 :].strip()
        borders = [match.start() for match in _CELL_BORDER.finditer(line.text)]
        borders = borders if borders[:1] == [0] else [-1, *borders]
        borders = borders if borders[-1] == len(line) - 1 else [*borders, len(line)]
        return [self._plain(line[left + 1 : right].strip()) for left, right in pairwise(borders)]

    def _content(self, token: Token) -> Traced:
        """The parser has taken markers and indents off each line, so each is looked up."""
        assert token.map
        parts: list[Traced | str] = []
        cursor, end = self._lines[token.map[0]], self._lines[token.map[1]]
        for line in token.content.split("\n"):
            line = line.strip()
            found = self._masked.find(line, cursor, end)
            start = cursor if found < 0 else found
            cursor = min(start + len(line), end)
            parts += [Traced.copied(self._masked[start:cursor], start), "\n"]
        return Traced.joined(parts[:-1])

    def _code(self, token: Token) -> Traced:
        assert token.map
        first = token.map[0] + 1
        stop = min(token.map[1], first + token.content.rstrip("\n").count("\n") + 1)
        start, end = self._lines[first], self._lines[stop] if token.content else 0
        return Traced.copied(self._text[start:end], start)

    def _whole(self, token: Token) -> Traced:
        assert token.map
        start, end = self._lines[token.map[0]], self._lines[token.map[1]]
        return Traced.copied(self._masked[start:end], start)

    def _plain(self, source: Traced) -> Traced:
        return without_marks(source, self._references)


def _is_set_apart(line: str) -> bool:
    return line[:2] in ("Q:", "Q.") or LIST_MARKER.match(line) is not None
