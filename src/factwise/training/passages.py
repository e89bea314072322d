"""The passages of a question to train on, and the right spans in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from factwise.evaluation.metrics import answer_words
from factwise.retrieval.bm25 import Bm25
from factwise.retrieval.search_terms import search_terms
from factwise.text.tokens import Tokens, tokenize, words_of
from factwise.text.windows import windows
from factwise.types import Question

PARAGRAPH_TOKENS = 600
BEST_PARAGRAPHS = 6
MAX_ALIAS_TOKENS = 8


@dataclass(frozen=True, slots=True)
class Supervised:
    """`spans` gives the passage, first token and last token of each right span."""

    question: Tokens
    passages: Sequence[Tokens]
    spans: Sequence[tuple[int, int, int]]


def supervise(question: Question, tokens_of: Callable[[str], Tokens]) -> Supervised:
    """By the gold offset if there is one, and else by every span that matches an answer."""
    query = tokenize(question.question)
    documents = [tokens_of(document.text()) for document in question.documents]
    if question.span:
        return around_gold(query, documents[0], *question.span)
    paragraphs = [
        d.stretch(part.start, part.stop) for d in documents for part in windows(d, PARAGRAPH_TOKENS)
    ]
    if len(paragraphs) > BEST_PARAGRAPHS:
        bm25 = Bm25((search_terms(" ".join(paragraph.words)), ()) for paragraph in paragraphs)
        scores = bm25.scores(dict.fromkeys(search_terms(question.question), 1.0))
        order = sorted(range(len(paragraphs)), key=lambda index: -scores.get(index, 0.0))
        paragraphs = [paragraphs[index] for index in order[:BEST_PARAGRAPHS]]
    longest = max(len(words_of(answer)) for answer in question.answers)
    longest = MAX_ALIAS_TOKENS if question.metric == "triviaqa" else longest
    aliases = {tuple(answer_words(answer, "triviaqa")) for answer in question.answers} - {()}
    spans = [
        (number, first, last)
        for number, paragraph in enumerate(paragraphs)
        for first, last in _matches(paragraph, aliases, longest)
    ]
    return Supervised(query, paragraphs, spans)


def around_gold(query: Tokens, document: Tokens, start: int, end: int) -> Supervised:
    first, last = bisect_right(document.ends, start), bisect_left(document.starts, end) - 1
    if first > last:
        return Supervised(query, [], [])
    if len(document) <= PARAGRAPH_TOKENS:
        return Supervised(query, [document], [(0, first, last)])
    part = next(part for part in windows(document, PARAGRAPH_TOKENS) if first in part)
    passage = document.stretch(part.start, max(part.stop, last + 1))
    return Supervised(query, [passage], [(0, first - part.start, last - part.start)])


def _matches(
    passage: Tokens, aliases: set[tuple[str, ...]], longest: int
) -> Iterator[tuple[int, int]]:
    """Spans that the scorer takes for an alias, with no mark or article at either end."""
    plain = [
        tuple(answer_words(passage.text[start:end], "triviaqa"))
        for start, end in zip(passage.starts, passage.ends, strict=True)
    ]
    openers = {alias[0] for alias in aliases}
    for first, words in enumerate(plain):
        if words and words[0] in openers:
            joined: tuple[str, ...] = ()
            for last in range(first, min(first + longest, len(plain))):
                joined += plain[last]
                if plain[last] and joined in aliases:
                    yield first, last
