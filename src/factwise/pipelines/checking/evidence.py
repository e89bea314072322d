"""The few sentences of the sources that a model needs in order to judge a claim."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from factwise.pipelines.checking.candidates import CONTEXT_WEIGHT, candidates_for
from factwise.pipelines.checking.excerpts import Excerpt, merged, sentences_of
from factwise.pipelines.checking.rivals import without_rivals
from factwise.pipelines.checking.words import (
    spelled_as_in,
    vocabulary,
    vocabulary_of,
)
from factwise.pipelines.reranker import Reranker
from factwise.retrieval.index import PassageIndex
from factwise.retrieval.passages import Passage, evidence_text
from factwise.retrieval.search_terms import search_terms, weighted_terms
from factwise.text.traced import Traced

# Evidence grows to the first size while words of the claim are unmatched, and stops at the second.
_USUAL_WORDS, _MOST_WORDS = 60, 130
_MOST_OWED_WORDS = 190
_MOST_ITEMS = 12
_HEADING_WEIGHT = 0.7
# A word that the evidence already has keeps this share of its weight, as a rival may differ.
_REPEAT_WEIGHT = 0.2
# A further sentence must add this share of what the best one gave.
_LEAST_GAIN = 0.22


@dataclass(frozen=True, slots=True)
class Gathered:
    """`excerpts` are the evidence, best first, chosen from among `candidates`."""

    excerpts: list[Excerpt]
    candidates: list[Passage]

    @property
    def text(self) -> str:
        """What a model reads: in the documents' order, behind their headings and lead-ins."""
        ordered = sorted(self.excerpts, key=lambda e: (e.passage.number, e.first))
        passages = []
        for passage, own in groupby(ordered, key=lambda excerpt: excerpt.passage):
            parts = [p for e in own for p in (" ", passage.traced[e.span.start : e.span.end])]
            passages.append(replace(passage, traced=Traced.joined(parts[1:])))
        return evidence_text(passages)


def gather(
    index: PassageIndex,
    claim: str,
    context: str = "",
    facts: Sequence[str] = (),
    reranker: Reranker | None = None,
) -> Gathered:
    """Sentences that between them hold the claim's words, or the words that facts give for them."""
    candidates = candidates_for(index, claim, context, facts, reranker)
    sentences = [
        Excerpt(passage, number, number + 1)
        for passage in candidates.passages
        for number in range(len(sentences_of(passage)))
    ]
    held = [_terms(sentence) for sentence in sentences]
    weights = _weights(claim, context, facts, held)
    priors: list[float] = [s.passage.score / (_USUAL_WORDS + _words([s])) ** 0.3 for s in sentences]

    def gain(number: int) -> float:
        return priors[number] * sum(w * held[number].get(term, 0) for term, w in weights.items())

    chosen: list[Excerpt] = []
    left, owed, least = list(range(len(sentences))), list(candidates.certain), 0.0
    while left:
        among = [n for n in left if sentences[n].passage is owed[0]] if owed else left
        pick = max(among, key=gain)
        wider = merged([*chosen, sentences[pick].in_context()])
        is_wanted = _words(wider) <= _MOST_WORDS and gain(pick) > least
        if chosen and not (_words(wider) <= _MOST_OWED_WORDS if owed else is_wanted):
            break
        chosen, owed, least = wider, owed[1:], max(least, _LEAST_GAIN * gain(pick))
        left.remove(pick)
        for term in held[pick].keys() & weights.keys():
            weights[term] *= _REPEAT_WEIGHT
    chosen = without_rivals(chosen, candidates.passages, " ".join([claim, context, *facts]))
    return Gathered(_filled(_with_items(chosen, index), claim), candidates.passages)


def _terms(sentence: Excerpt) -> dict[str, float]:
    above = dict.fromkeys(vocabulary(sentence.passage.context), _HEADING_WEIGHT)
    return above | dict.fromkeys(vocabulary(sentence.body), 1.0)


def _weights(
    claim: str, context: str, facts: Sequence[str], held: Sequence[dict[str, float]]
) -> dict[str, float]:
    """A term counts for more the fewer of the candidates' sentences hold it."""
    counts = Counter(term for terms in held for term in terms)
    own = weighted_terms(spelled_as_in(set(counts), claim), facts, counts)
    weights = dict.fromkeys(search_terms(context), CONTEXT_WEIGHT) | own
    return {
        term: weight * math.log(1 + len(held) / counts[term])
        for term, weight in weights.items()
        if term in counts
    }


def _with_items(chosen: list[Excerpt], index: PassageIndex) -> list[Excerpt]:
    """A lead-in says little without its list."""
    if not chosen or not chosen[0].body.endswith(":"):
        return chosen
    _, *following = index.neighbours(chosen[0].passage, before=0, after=_MOST_ITEMS)
    for item in takewhile(lambda passage: passage.lead, following):
        wider = merged([*chosen, Excerpt(item, 0, len(sentences_of(item)))])
        if _words(wider) > _MOST_WORDS:
            break
        chosen = wider
    return chosen


def _filled(chosen: list[Excerpt], claim: str) -> list[Excerpt]:
    """Words that are still unmatched may be said in other words nearby."""
    known = vocabulary_of(text for e in chosen for text in (e.body, e.passage.context))
    if not chosen or known.issuperset(search_terms(claim)):
        return chosen
    best = chosen[0]
    count = len(sentences_of(best.passage))
    for number in (best.stop, best.first - 1, best.stop + 1, best.first - 2):
        near = Excerpt(best.passage, number, number + 1)
        if 0 <= number < count and _words(chosen) < _USUAL_WORDS and near.body[-1] not in "?:":
            chosen = merged([*chosen, near])
    return chosen


def _words(excerpts: Iterable[Excerpt]) -> int:
    return sum(excerpt.body.count(" ") + 1 for excerpt in excerpts)
