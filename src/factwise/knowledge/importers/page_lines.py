"""The terms that a page's paragraphs and list items define: "**PTO**: paid leave" and the like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from factwise.documents.elements import Element
from factwise.knowledge.records import Record, Skip
from factwise.text.checks import MAX_FACT_CHARACTERS
from factwise.text.traced import Traced

MAX_TERM_WORDS = 8
PROSE = Skip("text that defines no term")

_NEAR = 300
_OPENS_BOLD = re.compile(r"(\*\*|__|<(b|strong|dfn)\b[^<>]*>)(?:[\[`*_]|<[^/<>][^<>]*>)*+$", re.I)
_OPENS_LIST_PART = re.compile(r"<d[td]\b[^<>]*>(?:\s|<(?!/?d[tdl]\b)[^<>]*>)*+$", re.I)
_PAIR = re.compile(r"([^:;!?]{1,100}?)(?::(?:\s+|$)|\s+(?:--?|[–=])\s+|\s*—\s*)(.*)")
_AFTER_BOLD = re.compile(r"(\s*\([^()]{1,100}\))?\s*([:=–—]|--?(?=\s)|\.(?=\s))?\s*(.*)")
_DEFINING_VERB = re.compile(r"(?:is|are|was|were|means?|refers?|stands?|denotes?|describes?)\b")
_OF_A_SENTENCE = re.compile(r"\b(?:is|are|was|were|be|you|we|see)\b|[a-z]{3}\. ")
_DEFINITION_MARK = re.compile(r"[:~]\s+")


class Found(NamedTuple):
    """What one block of a page says. It `is_sure` if only a glossary is written so."""

    records: list[Record]
    is_sure: bool = False


@dataclass(slots=True, eq=False)
class Line:
    """One statement of a page: `whole` as written, and `text` without the `term` that it defines.

    `mark` is what sets the term off. A "sentence" starts with its term in bold, a "list" is a
    definition list, and an "aside" is a labelled note.
    """

    element: Element
    whole: str
    text: str
    term: str = ""
    mark: Literal["", "punctuation", "bold", "sentence", "list", "aside"] = ""

    def extend(self, text: str, joint: str = " ") -> None:
        if len(self.text) <= MAX_FACT_CHARACTERS:  # Past that, it is counted as too long.
            self.text += joint + text if self.text else text
            self.whole += joint + text


def list_tags(element: Element, source: str) -> list[str]:
    """If the element opens a <dt> or a <dd>: the last such tag before it, and its own."""
    before = _before(element.traced, source).lower()
    return re.findall(r"<(d[tdl])\b", before)[-2:] if _OPENS_LIST_PART.search(before) else []


def lines_of(elements: Sequence[Element], source: str) -> list[Line]:
    lines: list[Line] = []
    for line in (line for element in elements for line in _split(element, source)):
        if not lines or not _continues(above := lines[-1], line):
            lines.append(line)
        elif line.mark != "list":
            above.extend(line.text, " " if above.whole.endswith((":", ".", ";", ",")) else "; ")
        elif above.mark == "list":
            line.term = above.term  # A further sense.
            lines.append(line)
        else:
            line.term = above.whole.rstrip(":")
            lines[-1] = line
    return lines


def _continues(above: Line, line: Line) -> bool:
    if line.term or {above.element.kind, line.element.kind} & {"row", "code"}:
        return False
    if line.mark == "list":
        return above.mark == "list" or above.whole.count(" ") < 2 * MAX_TERM_WORDS
    is_inside = line.element.level > above.element.level
    if above.term and not above.text:
        return is_inside or line.element.kind == "paragraph"
    # The items that a text leads into are part of it.
    return is_inside and above.element.traced.text.rstrip().endswith(":")


def _split(element: Element, source: str) -> Iterator[Line]:
    """A paragraph may hold an entry on each line, or one entry that is wrapped."""
    if element.kind in ("row", "code"):
        yield Line(element, element.traced.text, element.traced.text)
        return
    lines = [_line(element, part.strip(), source) for part in element.traced.strip().lines()]
    are_all_entries = all(line.term for line in lines)
    current = lines[0]
    for line, following in zip(lines[1:], [*lines[2:], None], strict=False):
        is_listed = line.mark == "list" or (following and following.mark == "list")
        is_wrapped = line.whole.endswith(".") and line.mark != "list"
        is_entry = _is_clearly_entry(line) and (current.term or line.mark == "bold")
        if (is_listed and not is_wrapped) or are_all_entries or is_entry:
            yield current
            current = line
        else:
            current.extend(line.whole)
    yield current


def _is_clearly_entry(line: Line) -> bool:
    """Not a wrapped line that happens to hold a dash, or to start with a bold word."""
    return line.mark == "bold" or (line.term[:1].isupper() and line.term.count(" ") < 4)


def _line(element: Element, traced: Traced, source: str) -> Line:
    whole = " ".join(traced.text.split())
    if mark := _DEFINITION_MARK.match(whole):
        return Line(element, whole, whole[mark.end() :], mark="list")
    bold = " ".join(traced.text[: _bold_length(traced, source)].split())
    if _is_term(bold) and (after := _AFTER_BOLD.fullmatch(whole[len(bold) :])):
        brackets, separator, text = after.groups("")
        term = bold.rstrip(":=–— ").removesuffix(" -")
        is_set_off = bool(separator) or term != bold or not text[:1].islower()
        term = (term.removesuffix(".") if term.count(".") == 1 else term) + brackets
        if not is_set_off and _DEFINING_VERB.match(text):
            return Line(element, whole, whole, term, "sentence")
        if not text.startswith((",", ";", "'", "’", "/")):
            return Line(element, whole, text, term, "bold" if is_set_off else "punctuation")
    pair = _PAIR.fullmatch(whole)
    if pair and _is_term(pair[1]) and (pair[2] or element.kind == "item"):
        return Line(element, whole, pair[2], pair[1].strip(), "punctuation")
    return Line(element, whole, whole)


def _is_term(text: str) -> bool:
    is_short = text.count(" ") < MAX_TERM_WORDS
    return is_short and any(map(str.isalnum, text)) and not _OF_A_SENTENCE.search(text)


def _bold_length(traced: Traced, source: str) -> int:
    """The parsers drop the marks, so they are looked up in the source."""
    if not (opening := _OPENS_BOLD.search(_before(traced, source))):
        return 0
    start, closing = traced.starts[0], f"</{opening[2]}" if opening[2] else opening[1]
    end = source.find(closing, start, start + _NEAR)
    return sum(place < end for place in traced.starts[:_NEAR]) if end > 0 else 0


def _before(traced: Traced, source: str) -> str:
    start = traced.starts[0] if traced else -1
    return source[max(0, start - _NEAR) : start] if start > 0 else ""
