"""Elements to blocks: mend what a page break cut, and give each its headings and lead-in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from factwise.documents.blocks import Block
from factwise.documents.elements import MINOR_HEADING, TITLE, Element
from factwise.documents.limits import MAX_BLOCKS, check_limit
from factwise.pauses import pause
from factwise.text.sentences import split_paragraph
from factwise.text.traced import Traced
from factwise.text.wrapping import is_finished, runs_on, tidied

PAGE_NUMBER = re.compile(
    r"(?i)\W{0,4}(?:page|p\.)?\s*\d{1,4}(?:\s*(?:of|/)\s*\d{1,4})?[\s\])—–-]{0,4}"
)
_LONGEST_HEADING, _LONGEST_LEAD = 150, 400
_LABEL_WORDS = 10
_QUESTION = re.compile(r"""\?["'”’)]*$|^Q(?:uestion)?\s?\d*[:.]\s(?!.*\bA(?:nswer)?[:.]\s)""")
_PROSE = ("paragraph", "item")


def blocks_of(elements: Iterable[Element], text: str = "") -> tuple[Block, ...]:
    """`text` is the document's, if it may hold page breaks."""
    blocks: list[Block] = []
    outline = _Outline()
    for element, following in pairwise(chain(_mended(elements, text), [None])):
        assert element is not None
        pause()
        if element.kind == "heading" and not element.traced:
            outline.close(element.level)
        elif span := element.span or element.traced.locate():
            headings, lead = outline.place(element, following)
            blocks.append(
                Block(
                    element.kind,
                    element.traced,
                    span.start,
                    span.end,
                    headings,
                    lead,
                    element.cells,
                )
            )
            check_limit(len(blocks), MAX_BLOCKS, "paragraphs and rows")
    return tuple(blocks)


class _Outline:
    """What stands above the next element."""

    def __init__(self) -> None:
        self._headings: list[tuple[int, str]] = []
        self._opening = ""  # The last paragraph outside any list.
        self._opening_lead = ""
        self._items: list[tuple[int, str]] = []
        self._previous: Element | None = None

    def place(self, element: Element, following: Element | None) -> tuple[tuple[str, ...], str]:
        is_label = _is_label(element, following)
        level = MINOR_HEADING + 1 if is_label else element.level
        if (
            element.kind == "heading"
            and following
            and following.kind == "heading"
            and following.traced
        ):
            # Of two bold lines in a row, the first heads the second.
            level -= element.level == following.level == MINOR_HEADING
        if element.kind == "heading" or is_label:
            self.close(level)
        headings = tuple(dict.fromkeys(text for _, text in self._headings))
        lead = "" if element.kind == "heading" else self._lead(element)
        text = element.traced.text
        if element.kind == "heading" or is_label:
            self._headings.append((level, text[:_LONGEST_HEADING]))
            self._opening, self._opening_lead, self._items = "", "", []
        elif element.kind == "item":
            self._items.append((element.level, text))
        elif element.kind == "paragraph" and not element.level:
            self._opening, self._opening_lead, self._items = text, lead, []
        self._previous = element
        return headings, lead

    def close(self, level: int) -> None:
        while self._headings and self._headings[-1][0] >= max(level, TITLE):
            self._headings.pop()

    def _lead(self, element: Element) -> str:
        depth = element.level - (element.kind == "item")
        while self._items and self._items[-1][0] > depth:
            self._items.pop()
        if element.kind == "paragraph" and not element.level:
            previous = self._previous
            if not previous or previous.kind not in _PROSE:
                return ""
            if self._opening_lead.endswith(":") and _is_short(previous) and _is_short(element):
                return self._opening_lead  # A list without markers.
            last = _last_sentence(previous.traced.text)
            is_own = previous.kind == "paragraph" and last.endswith(":")
            return last if is_own or _QUESTION.search(last) else ""
        question = self._opening_lead if _QUESTION.search(self._opening_lead) else ""
        parts = [question, self._opening, *(text for _, text in self._items)]
        return _shortened(" ".join(_closed(_last_sentence(part)) for part in parts if part))


def _mended(elements: Iterable[Element], text: str) -> Iterator[Element]:
    held: list[Element] = []
    number: Element | None = None  # A page number, if the sentence turns out to go on after it.
    for element in elements:
        if not element.traced.text.strip() and element.kind != "heading":
            continue
        is_open = held and held[0].kind in _PROSE and not is_finished(held[-1].traced.text)
        if is_open and element.kind == "paragraph":
            if not number and PAGE_NUMBER.fullmatch(element.traced.text.strip()):
                number = element
                continue
            if _goes_on(held[-1], element, text, has_number=number is not None):
                held.append(element)
                number = None
                continue
        yield from _whole(held)
        yield from _whole([number] if number else [])
        held, number = [element], None
    yield from _whole(held)
    yield from _whole([number] if number else [])


def _goes_on(before: Element, after: Element, text: str, *, has_number: bool) -> bool:
    first, second = before.traced.text, after.traced.text
    left, right = before.traced.locate(), after.traced.locate()
    if left and right and (has_number or "\f" in text[left.end : right.start]):
        words = first.split()
        return runs_on(first, second) or (len(words) > 3 and not first.istitle())
    return before.level == after.level and runs_on(first, second)


def _whole(parts: list[Element]) -> Iterator[Element]:
    if parts and (parts[0].kind == "row" or not parts[0].traced):
        yield parts[0]
    elif parts:
        traced = parts[0].traced
        if len(parts) > 1:
            traced = Traced.joined(own for part in parts for own in (part.traced, "\n"))
        if traced := tidied(traced):
            yield replace(parts[0], traced=traced)


def _is_short(element: Element) -> bool:
    """A line of a few words, without a full stop."""
    text = element.traced.text
    is_alone = element.kind == "paragraph" and not element.level
    return is_alone and not is_finished(text) and text.count(" ") < _LABEL_WORDS


def _is_label(element: Element, following: Element | None) -> bool:
    """A short line above real text: how plain text writes a heading."""
    text = element.traced.text
    if following is None or not _is_short(element):
        return False
    if ": " in text or text[0].islower() or not any(map(str.isalpha, text)):
        return False
    if following.kind == "paragraph":
        return is_finished(following.traced.text) and not PAGE_NUMBER.fullmatch(text)
    return following.kind != "heading"


def _last_sentence(text: str) -> str:
    tail = text[-2 * _LONGEST_LEAD :]
    spans = split_paragraph(tail)
    if len(spans) > 1 and tail[spans[-1].start] in "([":  # A citation or an aside.
        spans.pop()
    return _shortened(tail[spans[-1].start :]) if spans else ""


def _closed(lead: str) -> str:
    return lead if is_finished(lead) else f"{lead}:"


def _shortened(lead: str) -> str:
    """Both ends stay: a denial comes early, and the words that govern the list come last."""
    if len(lead) <= _LONGEST_LEAD:
        return lead
    half = _LONGEST_LEAD // 2 - 2
    return f"{lead[:half].rpartition(' ')[0]} … {lead[-half:].partition(' ')[2]}"
