"""A stretch of Markdown without its marks, traced to where it stands."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from factwise.text.traced import Traced

_PARSER = MarkdownIt("commonmark").disable("text_join")
_MARKUP = re.compile(r"[*_`\[<&\\]")
# The parser's time grows faster than its input, so a long paragraph is read in parts.
_PART = re.compile(r"(?s).{1,4000}(?:\Z|(?<=\.)\s)|.{1,4000}\s|.{1,4000}")
_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\])?")
_SPACING_TAG = re.compile(r"(?i)</?(?:br|p|div|li|ul|ol|td|th|tr|hr|details|summary)[\s/>]")
_SILENT_TAG = re.compile(
    r"(?i)<!--|</?(?:a|abbr|b|big|cite|code|em|font|i|img|ins|kbd|mark|q|small|span|strong|sub|sup"
    r"|tt|u|var|wbr)(?:\s+[\w-]+\s*=|\s*/?>)"
)


def without_marks(source: Traced, references: dict[str, Any]) -> Traced:
    """Line ends are kept. `references` is where the parser noted the document's link targets."""
    if not _MARKUP.search(source.text):
        return source
    return Traced.joined(
        piece
        for part in _PART.finditer(source.text)
        for piece in _pieces(source[part.start() : part.end()], references)
    )


def _pieces(source: Traced, references: dict[str, Any]) -> Iterator[Traced | str]:
    """The parser gives no offsets, so each token is looked up after the one before it."""
    text, cursor = source.text.replace("\n", " "), 0
    is_literal: list[bool] = []
    for token in _flattened(_PARSER.parseInline(source.text, references)[0].children or []):
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "link_close" and token.markup != "autolink":
            target = _TARGET.search(text, cursor)
            cursor = target.end() if target else cursor
        elif (written := _as_written(token)) and (start := text.find(written, cursor)) >= 0:
            cursor = start + len(written)
            if token.type == "text_special" and (span := source.locate(start, cursor)):
                yield Traced.standing_for(token.content, span.start, span.end)
            elif token.type == "html_inline":
                if _SPACING_TAG.match(written):
                    yield " "
                elif not _SILENT_TAG.match(written):
                    yield source[start:cursor]  # A blank to fill in, such as <your name>.
            elif token.nesting:
                if token.nesting > 0:  # The stars of 2*3*4 are no emphasis.
                    is_literal.append(text[max(0, start - 1) : start].isalnum())
                if is_literal and (is_literal[-1] if token.nesting > 0 else is_literal.pop()):
                    yield source[start:cursor]
            else:
                yield source[start:cursor]
        elif token.content:
            span = source.locate(cursor, cursor + len(token.content))
            yield (
                Traced.standing_for(token.content, span.start, span.end) if span else token.content
            )


def _flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "image":
            yield from _flattened(token.children or [])
            yield Token("link_close", "a", -1)
        else:
            yield token


def _as_written(token: Token) -> str:
    if token.type in ("text", "html_inline", "code_inline"):
        return token.content.replace("\n", " ")
    return "" if token.tag == "a" else token.markup
