"""Passages: the pieces of a document that a model reads, each behind its context."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from factwise.documents.blocks import Block, Kind, ParsedDocument
from factwise.pauses import pause
from factwise.text.sentences import split_paragraph
from factwise.text.traced import Traced
from factwise.text.wrapping import is_finished
from factwise.types import Span

PASSAGE_CHARACTERS = 600
# A sentence is cut only past this, as half a sentence can say the opposite of the whole.
_LONGEST_SENTENCE = 1_000
_CUTS = (re.compile(r"[;:] "), re.compile(r", "), re.compile(r" "))
_MOST_HEADINGS = 5


@dataclass(frozen=True, slots=True)
class Passage:
    """`[start:end]` of the document named `document`. `number` is its place in its index."""

    document: str | None
    start: int
    end: int
    kind: Kind
    headings: tuple[str, ...]
    lead: str
    traced: Traced = field(repr=False)
    parsed: ParsedDocument = field(repr=False, compare=False)
    number: int = 0
    score: float = field(default=0.0, compare=False)

    @property
    def page(self) -> int | None:
        return self.parsed.page_at(self.start)

    @property
    def line(self) -> int | None:
        return self.parsed.line_at(self.start)

    @property
    def quote(self) -> str:
        """As the document has it."""
        return self.parsed.text[self.start : self.end]

    @property
    def body(self) -> str:
        """Without markup, and with a row's column names."""
        return self.traced.text

    @property
    def context(self) -> str:
        return _context(self.headings, self.lead)

    @property
    def text(self) -> str:
        """What a model reads: the context, then the body."""
        return f"{self.context} {self.body}".lstrip()

    @property
    def quoted(self) -> list[Span]:
        """The stretches of `text` that are the passage's own words, and not context."""
        offset = len(self.text) - len(self.body)
        return [Span(span.start + offset, span.end + offset) for span in self.traced.quoted()]

    def locate(self, start: int, end: int) -> Span | None:
        """Where `text[start:end]` stands in the document; `None` if it is all context."""
        offset = len(self.text) - len(self.body)
        return self.traced.locate(max(0, start - offset), max(0, end - offset))


def passages_of(document: ParsedDocument) -> list[Passage]:
    """One for each block, or several for a long one. A heading is read with what it heads."""
    passages = []
    for block, following in pairwise([*document.blocks, None]):
        assert block is not None
        pause()
        if block.kind == "heading" and following and _heads(block, following):
            continue
        pieces = list(_pieces(block.traced.text))
        headings = block.headings
        if len(headings) > _MOST_HEADINGS:
            headings = (headings[0], *headings[1 - _MOST_HEADINGS :])
        for piece in pieces:
            is_whole = len(pieces) == 1
            traced = block.traced if is_whole else block.traced[piece.start : piece.end]
            span = (
                Span(block.start, block.end) if is_whole else block.locate(piece.start, piece.end)
            )
            lead = f"{block.lead} {_row_name(block)}".strip() if piece.start else block.lead
            passages.append(
                Passage(None, span.start, span.end, block.kind, headings, lead, traced, document)
            )
    return passages


def join(passages: Iterable[Passage]) -> Passage:
    """Passages of one document as one, in order, with the context that they share said once."""
    first, *rest = ordered = _in_order(passages)
    parts: list[Traced | str] = [first.traced]
    for before, passage in pairwise(ordered):
        shared = 0
        while shared < len(before.headings) and (
            before.headings[shared : shared + 1] == passage.headings[shared : shared + 1]
        ):
            shared += 1
        headings = passage.headings[shared:]
        if headings == (before.body,):
            headings = ()
        is_said = before.body.endswith(passage.lead) or (
            not headings and passage.lead == before.lead
        )
        context = _context(headings, "" if is_said else passage.lead)
        # Subword models read a line end as a space, so an item needs a mark to end it.
        mark = "" if is_finished(before.body) else ";" if is_said and passage.lead else "."
        parts += [f"{mark}\n{context} " if context else f"{mark}\n", passage.traced]
    end, score = max(p.end for p in ordered), max(p.score for p in ordered)
    return replace(first, end=end, traced=Traced.joined(parts), score=score) if rest else first


def evidence_text(passages: Iterable[Passage]) -> str:
    """What a model reads of passages from any documents."""
    groups = groupby(_in_order(passages), key=lambda passage: passage.document)
    return "\n".join(join(group).text for _, group in groups)


def _in_order(passages: Iterable[Passage]) -> list[Passage]:
    return [passage for _, passage in sorted({p.number: p for p in passages}.items())]


def _context(headings: Sequence[str], lead: str) -> str:
    parts = [heading if is_finished(heading) else f"{heading}." for heading in headings]
    if parts and not lead and parts[-1] != headings[-1]:
        parts[-1] = f"{headings[-1]}:"
    return " ".join([*parts, lead]).strip()


def _heads(heading: Block, following: Block) -> bool:
    return heading.text in following.headings or heading.text == following.text


def _row_name(block: Block) -> str:
    if not block.cells:
        return ""
    column, value = block.cells[0]
    return f"{column}: {value[:100]};".removeprefix(": ")


def _pieces(text: str) -> Iterator[Span]:
    """Whole sentences, in pieces of about one size. A question stays with its answer."""
    if len(text) <= PASSAGE_CHARACTERS:
        yield Span(0, len(text))
        return
    size = len(text) / -(-len(text) // PASSAGE_CHARACTERS)
    parts = [part for sentence in split_paragraph(text) for part in _clauses(text, sentence)]
    start = parts[0].start
    for part, following in pairwise(parts):
        length, longer = part.end - start, following.end - start
        is_asking = text[part.end - 1] in "?:" and longer <= _LONGEST_SENTENCE
        if not is_asking and (length + longer > 2 * size or longer > _LONGEST_SENTENCE):
            yield Span(start, part.end)
            start = following.start
    yield Span(start, parts[-1].end)


def _clauses(text: str, sentence: Span) -> Iterator[Span]:
    start = sentence.start
    while sentence.end - start > _LONGEST_SENTENCE:
        first, stop = start + PASSAGE_CHARACTERS // 2, start + PASSAGE_CHARACTERS
        cuts = (match.end() for cut in _CUTS for match in [*cut.finditer(text, first, stop)][-1:])
        cut = next(cuts, stop)
        yield Span(start, cut - (text[cut - 1] == " "))
        start = cut
    yield Span(start, sentence.end)
