"""Windows of whole sentences over a long text's tokens."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from factwise.text import sentences as splitter
from factwise.text.tokens import Tokens


def sentences(tokens: Tokens) -> Iterator[range]:
    """Token ranges that cover the text, one for each sentence."""
    if tokens:
        offset = tokens.starts[0]
        spans = splitter.sentences(tokens.text[offset : tokens.ends[-1]])
        stops = {bisect_left(tokens.starts, offset + span.end) for span in spans[:-1]}
        yield from (range(*pair) for pair in pairwise(sorted({0, *stops, len(tokens)})))


def windows(tokens: Tokens, size: int) -> Iterator[range]:
    """Token ranges of at most `size` that cover the text, cut between sentences where possible."""
    first = stop = 0
    for sentence in [range(len(tokens))] if len(tokens) <= size else sentences(tokens):
        if sentence.stop - first > size and stop > first:
            yield range(first, stop)
            first = stop
        stop = sentence.stop
        while stop - first > size:
            yield range(first, first + size)
            first += size
    if stop > first:
        yield range(first, stop)
