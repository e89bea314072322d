"""Which stretches of the sources are read for a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from factwise.retrieval.index import PassageIndex
from factwise.retrieval.passages import Passage, join
from factwise.text.tokens import has_token
from factwise.text.traced import Traced

CANDIDATES = 16
WHOLE_DOCUMENT_CHARACTERS = 2_400
_EXCERPT_CHARACTERS = 900
# A passage this far behind the best, in the reranker's logits, never holds the best answer.
_HOPELESS = 7.0

Relevance = Callable[[Sequence[Passage]], list[float]]


def excerpts_for(
    index: PassageIndex,
    question: str,
    facts: Sequence[str],
    relevance: Relevance | None,
    *,
    least: int,
    most: int,
) -> list[Passage]:
    """The best passages, each with its surroundings. With `relevance`, that is their `score`."""
    count = max(CANDIDATES, 2 * most)
    hits = index.passages if len(index.passages) <= most else index.search(question, facts, count)
    hits = list(filter(_quotes_a_token, hits)) or _raw(index)
    if relevance:
        scored = (replace(hit, score=own) for hit, own in zip(hits, relevance(hits), strict=True))
        hits = sorted(scored, key=lambda hit: -hit.score)
    excerpts: list[Passage] = []
    taken: set[int] = set()
    for hit in hits:
        is_hopeless = relevance and hit.score < hits[0].score - _HOPELESS
        if len(excerpts) == most or (is_hopeless and len(excerpts) >= least):
            break
        if hit.number not in taken:
            near = _around(index, hit, taken)
            taken.update(passage.number for passage in near)
            excerpts.append(replace(join(near), score=hit.score))
    return excerpts


def _around(index: PassageIndex, hit: Passage, taken: set[int]) -> list[Passage]:
    """A row stands alone, or the model mixes it with others. Prose grows within its section."""
    if hit.kind == "row" or not index.passages:
        return [hit]
    is_short = len(hit.parsed.text) <= WHOLE_DOCUMENT_CHARACTERS
    near, size = [hit], len(hit.body)
    sides, distance = [-1, 1], 0
    while sides:
        distance += 1
        for side in list(sides):
            number = hit.number + side * distance
            other = index.passages[number] if 0 <= number < len(index.passages) else None
            if (
                not other
                or other.document != hit.document
                or other.kind == "row"
                or number in taken
            ):
                sides.remove(side)
            elif is_short or (
                other.headings == hit.headings and size + len(other.body) <= _EXCERPT_CHARACTERS
            ):
                near.append(other)
                size += len(other.body)
            else:
                sides.remove(side)
    return near


def _quotes_a_token(passage: Passage) -> bool:
    return any(has_token(passage.body[own.start : own.end]) for own in passage.traced.quoted())


def _raw(index: PassageIndex) -> list[Passage]:
    """Sources that are all marks have no passages, and are read as they are."""
    texts = ((name, own, own.text[:_EXCERPT_CHARACTERS]) for name, own in index.documents.items())
    return [
        Passage(name, 0, len(text), "row", (), "", Traced.copied(text), document, number)
        for number, (name, document, text) in enumerate(texts)
        if has_token(text)
    ]
