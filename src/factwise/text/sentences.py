"""Sentences, as a reader would split them. Wikimedia's sentencex finds the boundaries."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from sentencex import get_sentence_boundaries

from factwise.text.wrapping import LIST_MARKER, paragraph_starts, runs_on
from factwise.types import Span

_LINE = re.compile(r"[^\n\r\f\u2028\u2029]*(?:\r\n|[\n\r\f\u2028\u2029]|$)")
_HEADING_OR_ROW = re.compile(r"\s*(?:#{1,6}\s|\||```|(?:[-=*_] ?){3,}\s*$)")
_OPENING_MARKS = re.compile(r"\s*(?:>\s*)*(?:#{1,6}\s+)?")
_BARE_NUMBER = re.compile(r"\(?\d{1,3}[.)]")
_CLOSING_MARKS = re.compile(r"[*_]+(?=\s|$)")
_HAS_WORD = re.compile(r"[^\W_]")

# The splitter sees a copy of the same length, in which what would mislead it is crossed out:
# short forms that it lacks, words that it takes for short forms, and marks for inches.
_MISLEADING = re.compile(
    r"""
      \b(?:Amb|Assoc|Asst|Atty|Cdr|Cllr|Cpl|Det|Prof|Pvt|Rt|Sgt|[Aa]pprox|[Ee]sp|[Ee]xcl|[Ii]ncl)\.
    | \b(?:[Ee]xt|[Mm]ax|[Mm]in|[Pp]ara|[Rr]ef|[Ss]ec|[Tt]el|ca|est)\.(?=\s+[\d$£€(])
    | \b(?:[Nn]o|ill|miss|mass|rep|fig|art|wash|sat|sun|gen|ed|me|pa|op|us)(?=\.\s+[A-Z][a-z ])
    | \b(?:[Mm]ay|Jan|Mar|Ken|HR|ID|CA|pH|mm|min|ok|fed|dept)(?=\.\s+[A-Z][a-z ])
    | (?<=\d)"(?=\s+[a-z])
    | [\ud800-\udfff]
    """,
    re.VERBOSE,
)
_SPACE = re.compile(r"\s")
_QUOTES_AND_BRACKETS = re.compile("[\"'“”‘’«»()]")
# It does not split inside quotation marks or brackets, which is wrong for a long quotation.
_LONGEST_QUOTATION = 300


def sentences(text: str) -> list[Span]:
    """Where each sentence, heading and list item stands, less its marker. Time is linear."""
    return [
        sentence
        for start, end in _paragraphs(text)
        for sentence in split_paragraph(text, _after_marks(text, start, end), end)
        if _HAS_WORD.search(text, sentence.start, sentence.end)
    ]


def split_paragraph(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of running text. Together they hold all of it but the spaces between them."""
    paragraph = text[start:end]
    plain = _MISLEADING.sub(lambda match: "x" * len(match[0]), _SPACE.sub(" ", paragraph))
    cuts = [0]
    for first, stop in pairwise([0, *_boundaries(plain), len(plain)]):
        if stop - first > _LONGEST_QUOTATION:
            unquoted = _QUOTES_AND_BRACKETS.sub("*", plain[first:stop])
            cuts += [first + cut for cut in _boundaries(unquoted)]
        cuts.append(stop)
    spans = []
    for first, stop in pairwise(cuts):
        piece = paragraph[first:stop]
        if size := len(piece.strip()):
            offset = start + stop - len(piece.lstrip())
            spans.append(Span(offset, offset + size))
    return spans


def _boundaries(plain: str) -> Iterator[int]:
    for found in get_sentence_boundaries("en", plain)[:-1]:
        if not _BARE_NUMBER.fullmatch(found["text"].strip()):
            marks = _CLOSING_MARKS.match(plain, found["end_index"])
            yield marks.end() if marks else found["end_index"]


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """A blank line parts two paragraphs, unless it falls inside a sentence as a page break does."""
    held: tuple[int, int] | None = None
    for start, end in _line_groups(text):
        if held:
            before, after = text[max(held[0], held[1] - 200) : held[1]], text[start:end]
            is_layout = _HEADING_OR_ROW.match(text, held[0]) or _HEADING_OR_ROW.match(after)
            if not is_layout and runs_on(before.rstrip(), after):
                start = held[0]
            else:
                yield held
        held = start, end
    if held:
        yield held


def _line_groups(text: str) -> Iterator[tuple[int, int]]:
    start, lines = 0, list[str]()
    for match in _LINE.finditer(text):
        line = match[0]
        if line.strip() and not _HEADING_OR_ROW.match(line):
            start = start if lines else match.start()
            lines.append(line)
            continue
        if lines:
            offsets = list(accumulate(map(len, lines), initial=start))
            starts = paragraph_starts([held.rstrip() for held in lines])
            yield from pairwise([*(offsets[number] for number in starts), offsets[-1]])
            lines = []
        if line.strip():
            yield match.span()


def _after_marks(text: str, start: int, end: int) -> int:
    for pattern in (_OPENING_MARKS, LIST_MARKER):
        if match := pattern.match(text, start, end):
            start = match.end()
    return start
