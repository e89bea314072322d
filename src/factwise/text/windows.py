"""Sentences, and windows of whole sentences, over a long text."""

from collections.abc import Iterator

from factwise.text.tokens import Tokens

_SENTENCE_ENDS = frozenset(".!?。")
_CLOSERS = frozenset("\"')]")
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "vs", "no", "fig", "inc", "al"])


def sentences(tokens: Tokens) -> Iterator[range]:
    """Token ranges that cover the text, one for each sentence."""
    first = 0
    for index in range(1, len(tokens)):
        if _starts_sentence(tokens, index):
            yield range(first, index)
            first = index
    if tokens:
        yield range(first, len(tokens))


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


def _starts_sentence(tokens: Tokens, index: int) -> bool:
    gap = tokens.text[tokens.ends[index - 1] : tokens.starts[index]]
    if gap.count("\n") > 1:
        return True
    if not gap or tokens.text[tokens.starts[index]].islower():
        return False
    last = index - 2 if index > 1 and tokens.words[index - 1] in _CLOSERS else index - 1
    if tokens.words[last] not in _SENTENCE_ENDS:
        return False
    before = tokens.words[last - 1] if last else ""
    is_initial = len(before) == 1 and before.isalpha()
    return not (tokens.words[last] == "." and (is_initial or before in _ABBREVIATIONS))
