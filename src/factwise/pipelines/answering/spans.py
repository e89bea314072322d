"""From a model's logits over an excerpt to places in the document."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from factwise.pipelines.pipeline import Window
from factwise.retrieval.passages import Passage
from factwise.runtime.logits import log_total, span_logits
from factwise.runtime.model import Logits
from factwise.text.sentences import split_paragraph
from factwise.text.tokens import Tokens, tokenize
from factwise.types import Answer, Span

# A longer token, such as a key, is read in parts, as it may not fit the model whole.
_LONGEST_TOKEN = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class ExcerptWindow(Window):
    """`lacks_a_name`: the question has a name that neither the excerpt nor its glosses have."""

    excerpt: Passage
    lacks_a_name: bool

    def log_total(self, logits: Logits) -> float:
        """The logarithm of the softmax's denominator over its spans."""
        first, stop = self.core.start, self.core.stop
        return log_total(logits[first:stop, 0]) + log_total(logits[first : len(self.first), 1])


def tokens_of(excerpt: Passage) -> Tokens:
    """What the model reads. Offsets index `excerpt.text`."""
    tokens = tokenize(excerpt.text.replace("\n", " "))
    if all(len(word) <= _LONGEST_TOKEN for word in tokens.words):
        return tokens
    parts = [
        part
        for start, end in zip(tokens.starts, tokens.ends, strict=True)
        for part in pairwise([*range(start, end, _LONGEST_TOKEN), end])
    ]
    words = [tokens.text[start:end].lower() for start, end in parts]
    return Tokens(tokens.text, words, [start for start, _ in parts], [end for _, end in parts])


def best_spans(window: ExcerptWindow, logits: Logits, longest: int) -> Iterator[range]:
    """Ranges of tokens that start in the window's core and do not overlap, best first."""
    tokens, core = window.first, window.core
    spans = span_logits(logits[: len(tokens)], longest)  # [tokens, longest]
    spans = np.where(_are_quotations(window.excerpt, tokens, longest), spans, -math.inf)
    spans[: core.start] = spans[core.stop :] = -math.inf
    firsts = np.arange(len(tokens))[:, None]
    lasts = firsts + np.arange(longest)
    while spans.max() > -math.inf:
        first, further = divmod(int(spans.argmax()), longest)
        yield range(first, first + further + 1)
        spans[(firsts <= first + further) & (lasts >= first)] = -math.inf


def answer_at(window: ExcerptWindow, span: range, score: float, *, found: bool) -> Answer:
    document = window.excerpt.parsed
    characters = window.first.starts[span[0]], window.first.ends[span[-1]]
    place = window.excerpt.locate(*characters)
    assert place
    sentence = _sentence_around(window.excerpt, *characters)
    return Answer(
        document.text[place.start : place.end],
        place.start,
        place.end,
        score,
        window.document,
        window.found.facts,
        window.found.left_out,
        found,
        document.text[sentence.start : sentence.end],
        sentence.start,
        document.line_at(place.start),
        document.page_at(place.start),
    )


def _sentence_around(excerpt: Passage, start: int, end: int) -> Span:
    """Where the sentences or the row that hold `excerpt.text[start:end]` stand in the document."""
    text = excerpt.text
    first = max(text.rfind("\n", 0, start) + 1, len(text) - len(excerpt.body))
    stop = len(text) if (stop := text.find("\n", end)) < 0 else stop
    if excerpt.kind != "row":
        borders = split_paragraph(text, first, stop)
        first = max((own.start for own in borders if own.start <= start), default=first)
        stop = min((own.end for own in borders if own.end >= end), default=stop)
    place = excerpt.locate(min(first, start), max(stop, end))
    assert place
    return place


def _are_quotations(excerpt: Passage, tokens: Tokens, longest: int) -> NDArray[np.bool_]:
    """[tokens, longest]: a span begins and ends in the document, and holds no word of context.

    It may cross the mark that was written between two items of a list.
    """
    offset = len(excerpt.text) - len(excerpt.body)
    in_document = np.pad(np.asarray(excerpt.traced.starts) >= 0, (offset, 0))  # [characters]
    is_quoted = in_document[np.asarray(tokens.starts)]  # [tokens]
    is_barred = ~is_quoted & np.array([word[:1].isalnum() for word in tokens.words])
    ends, barred = (
        sliding_window_view(np.pad(own, (0, longest - 1)), longest)
        for own in (is_quoted, is_barred)
    )
    allowed: NDArray[np.bool_] = is_quoted[:, None] & ends & (barred.cumsum(axis=1) == 0)
    return allowed
