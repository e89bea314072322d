"""The passages among which a claim's evidence is sought."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from factwise.pipelines.checking.words import vocabulary
from factwise.pipelines.reranker import Reranker
from factwise.retrieval.index import PassageIndex
from factwise.retrieval.passages import Passage
from factwise.retrieval.search_terms import search_terms

CONTEXT_WEIGHT = 0.3
_CANDIDATES = 16
# A passage with this share of the claim's terms needs no second opinion.
_PLAIN_MATCH = 0.85
# In the reranker's logits: a passage so near the best is read too, and a weight falls by e.
_CLOSE, _SCALE = 2.0, 3.0
_LEAST_WEIGHT, _OTHER_DOCUMENT = 0.2, 0.6
# A claim may mix up the rows of a table or the items of a list, so these all stay in reach.
_SIBLING_WEIGHT = 0.8


@dataclass(frozen=True, slots=True)
class Candidates:
    """Best first, each with a `score` up to 1. The evidence must draw on those `certain`."""

    passages: list[Passage]
    certain: list[Passage]


def candidates_for(
    index: PassageIndex, claim: str, context: str, facts: Sequence[str], reranker: Reranker | None
) -> Candidates:
    """By BM25. In larger sources, the `reranker` finds what is said in other words."""
    found = _searched(index, claim, context, facts)
    if reranker and len(index.passages) > _CANDIDATES and not _is_plain(claim, found[0]):
        terms = vocabulary(claim)
        meanings = [fact for fact in facts if not terms.isdisjoint(search_terms(fact))]
        query = " ".join([claim, *meanings[:3], context])
        return _weighed(reranker.rerank(query, found))
    best = max((passage.score for passage in found), default=0) or 1
    return Candidates([replace(own, score=(1 + own.score / best) / 2) for own in found], [])


def _searched(index: PassageIndex, claim: str, context: str, facts: Sequence[str]) -> list[Passage]:
    found = {passage.number: passage for passage in index.search(claim, facts, _CANDIDATES)}
    if context:
        # BM25 is a sum over terms, so this gives the context's terms a lower weight.
        for wide in index.search(f"{claim} {context}", facts, _CANDIDATES):
            own = found[wide.number].score if wide.number in found else 0.0
            found[wide.number] = replace(wide, score=own + CONTEXT_WEIGHT * (wide.score - own))
    return sorted(found.values(), key=lambda passage: -passage.score)[:_CANDIDATES]


def _is_plain(claim: str, best: Passage) -> bool:
    terms = set(search_terms(claim))
    return len(terms & vocabulary(best.text)) >= _PLAIN_MATCH * len(terms)


def _weighed(ranked: list[Passage]) -> Candidates:
    best = ranked[0]

    def weight(passage: Passage) -> float:
        nearness = max(_LEAST_WEIGHT, math.exp((passage.score - best.score) / _SCALE))
        if passage.document != best.document:
            return nearness * _OTHER_DOCUMENT
        is_sibling = (passage.kind, passage.headings) == (best.kind, best.headings)
        return (
            max(nearness, _SIBLING_WEIGHT) if is_sibling and best.kind != "paragraph" else nearness
        )

    passages = [replace(passage, score=weight(passage)) for passage in ranked]
    return Candidates(passages, passages[: 1 + (ranked[1].score > best.score - _CLOSE)])
