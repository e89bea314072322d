"""Runs of whole sentences within a passage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from factwise.retrieval.passages import Passage
from factwise.text.sentences import split_paragraph
from factwise.types import Evidence, Span

_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|She|His|Her|This|These|That|Those|Such|Otherwise|Yes|No|However|But"
    r"|Except|Instead|After that|If (?:so|not)|In (?:that|this) case)\b"
)
_QUALIFIES = re.compile(r"(?:However|But|Except|Unless|Otherwise|(?:Th\w+|It) \w+ not|No\W)\b")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Sentences `first` to `stop` of a passage."""

    passage: Passage
    first: int
    stop: int

    @property
    def span(self) -> Span:
        """In the passage's body."""
        own = sentences_of(self.passage)
        return Span(own[self.first].start, own[self.stop - 1].end)

    @property
    def body(self) -> str:
        return self.passage.body[self.span.start : self.span.end]

    @property
    def place(self) -> Span:
        """In the document."""
        whole = Span(self.passage.start, self.passage.end)
        if self.passage.kind == "row":
            return whole
        return self.passage.traced.locate(self.span.start, self.span.end) or whole

    def in_context(self) -> "Excerpt":
        """With the sentence that it leans on, and the one that answers or limits it."""
        body, own = self.passage.body, sentences_of(self.passage)
        first, stop = self.first, self.stop
        if first and (_LEANS_BACK.match(self.body) or body[own[first - 1].end - 1] in "?:"):
            first -= 1
        if stop < len(own) and (self.body[-1] in "?:" or _QUALIFIES.match(body, own[stop].start)):
            stop += 1
        return Excerpt(self.passage, first, stop)

    def as_evidence(self) -> Evidence:
        start, end, parsed = self.place.start, self.place.end, self.passage.parsed
        page, line = parsed.page_at(start), parsed.line_at(start)
        text, lead = parsed.text[start:end], self.passage.lead
        return Evidence(self.passage.document, start, end, text, page, line, lead)


def merged(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """The last is joined to any that it touches, in the place of the first of them."""
    *earlier, new = excerpts
    touching = [
        e
        for e in earlier
        if e.passage.number == new.passage.number and e.first <= new.stop and new.first <= e.stop
    ]
    group = [*touching, new]
    whole = Excerpt(new.passage, min(e.first for e in group), max(e.stop for e in group))
    return [whole if e is group[0] else e for e in excerpts if e is group[0] or e not in group]


def sentences_of(passage: Passage) -> list[Span]:
    """In its body. A row or a piece of code is one."""
    whole = [Span(0, len(passage.body))]
    return whole if passage.kind in ("row", "code") else _split(passage.body) or whole


_split = lru_cache(maxsize=1 << 12)(split_paragraph)
