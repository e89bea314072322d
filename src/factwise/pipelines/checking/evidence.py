"""The few sentences of the sources that a model needs in order to judge a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from factwise.pipelines.checking.words import spelled_as_in, vocabulary, vocabulary_of
from factwise.retrieval.index import PassageIndex
from factwise.retrieval.passages import Passage, evidence_text
from factwise.retrieval.search_terms import search_terms, weighted_terms
from factwise.text.sentences import split_paragraph
from factwise.text.traced import Traced
from factwise.types import Span

CANDIDATES = 16
# Evidence grows to the first size while words of the claim are unmatched, and stops at the second.
_USUAL_WORDS, _MOST_WORDS = 60, 130
_CONTEXT_WEIGHT, _HEADING_WEIGHT = 0.3, 0.7
# A word that the evidence already has keeps this share of its weight, as a rival may differ.
_REPEAT_WEIGHT = 0.2
_LEAST_GAIN = 0.1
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
        own = _sentences(self.passage.body, self.passage.kind)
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
    index: PassageIndex, claim: str, context: str = "", facts: Sequence[str] = ()
) -> Gathered:
    """Sentences that between them hold the claim's words, or the words that facts give for them."""
    candidates = _candidates(index, claim, context, facts)
    sentences = [
        Excerpt(passage, number, number + 1)
        for passage in candidates
        for number in range(len(_sentences(passage.body, passage.kind)))
    ]
    held = [_terms(sentence) for sentence in sentences]
    weights = _weights(claim, context, facts, held)
    best = max((passage.score for passage in candidates), default=0) or 1
    priors = [(1 + s.passage.score / best) / (60 + _words([s])) ** 0.3 for s in sentences]
    chosen: list[Excerpt] = []
    left, least = set(range(len(sentences))), 0.0
    while left:
        gains = {
            n: priors[n] * sum(w * held[n].get(term, 0) for term, w in weights.items())
            for n in left
        }
        pick = max(sorted(left), key=gains.__getitem__)
        left.remove(pick)
        wider = _merged([*chosen, _in_context(sentences[pick])])
        is_new = any(weights.get(term, 0) for term in held[pick])
        if chosen and (gains[pick] < least or (not is_new and _words(chosen) > _USUAL_WORDS)):
            break
        if chosen and _words(wider) > _MOST_WORDS:
            break
        chosen, least = wider, least or 2 * _LEAST_GAIN * gains[pick]
        for term in held[pick].keys() & weights.keys():
            weights[term] *= _REPEAT_WEIGHT
    return Gathered(_filled(chosen, claim), candidates)


def _candidates(
    index: PassageIndex, claim: str, context: str, facts: Sequence[str]
) -> list[Passage]:
    found = {p.number: p for p in index.search(claim, facts, CANDIDATES)}
    if context:
        # BM25 is a sum over terms, so this gives the context's terms a lower weight.
        for wide in index.search(f"{claim} {context}", facts, CANDIDATES):
            own = found[wide.number].score if wide.number in found else 0.0
            found[wide.number] = replace(wide, score=own + _CONTEXT_WEIGHT * (wide.score - own))
    return sorted(found.values(), key=lambda passage: -passage.score)[:CANDIDATES]


def _terms(sentence: Excerpt) -> dict[str, float]:
    above = dict.fromkeys(vocabulary(sentence.passage.context), _HEADING_WEIGHT)
    return above | dict.fromkeys(vocabulary(sentence.body), 1.0)


def _weights(
    claim: str, context: str, facts: Sequence[str], held: Sequence[dict[str, float]]
) -> dict[str, float]:
    """A term counts for more the fewer of the candidates' sentences hold it."""
    counts = Counter(term for terms in held for term in terms)
    own = weighted_terms(spelled_as_in(set(counts), claim), facts, counts)
    weights = dict.fromkeys(search_terms(context), _CONTEXT_WEIGHT) | own
    return {
        term: weight * math.log(1 + len(held) / counts[term])
        for term, weight in weights.items()
        if term in counts
    }


def _in_context(sentence: Excerpt) -> Excerpt:
    """With the sentence that it leans on, and the one that answers or limits it."""
    body = sentence.passage.body
    own = _sentences(body, sentence.passage.kind)
    first, stop = sentence.first, sentence.stop
    if first and (
        _LEANS_BACK.match(body, own[first].start) or body[own[first - 1].end - 1] in "?:"
    ):
        first -= 1
    if stop < len(own) and (sentence.body[-1] in "?:" or _QUALIFIES.match(body, own[stop].start)):
        stop += 1
    return Excerpt(sentence.passage, first, stop)


def _filled(chosen: list[Excerpt], claim: str) -> list[Excerpt]:
    """Words that are still unmatched may be said in other words nearby."""
    known = vocabulary_of(text for e in chosen for text in (e.body, e.passage.context))
    if not chosen or known.issuperset(search_terms(claim)):
        return chosen
    best = chosen[0]
    count = len(_sentences(best.passage.body, best.passage.kind))
    for number in (best.stop, best.first - 1, best.stop + 1, best.first - 2):
        if 0 <= number < count and _words(chosen) < _USUAL_WORDS:
            chosen = _merged([*chosen, Excerpt(best.passage, number, number + 1)])
    return chosen


def _merged(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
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


def _words(excerpts: Iterable[Excerpt]) -> int:
    return sum(excerpt.body.count(" ") + 1 for excerpt in excerpts)


@lru_cache(maxsize=1 << 12)
def _sentences(body: str, kind: str) -> list[Span]:
    whole = [Span(0, len(body))]
    return whole if kind in ("row", "code") else split_paragraph(body) or whole
