"""The terms of a text for which a fact gives another name."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from factwise.runtime.refinement.decisions import Decisions, terms_of
from factwise.runtime.refinement.matching import MatchedInput


class Alias(NamedTuple):
    """These `words` of the first text (side 0) or the second mean `other`, as a fact spells it."""

    side: int
    words: range
    other: str
    fact: str
    confidence: float


def aliases_in(example: MatchedInput, decisions: Decisions) -> Iterator[Alias]:
    starts = example.fact_starts()
    for term in terms_of(decisions):
        if all(decisions[decision].is_same for decision in term):
            confidence = min(decisions[decision].confidence for decision in term)
            match, _, other = term[0]
            number = bisect_right(starts, other.start) - 1
            fact, offset = example.facts[number].tokens, starts[number]
            name = fact.text[fact.starts[other[0] - offset] : fact.ends[other[-1] - offset]]
            words = range(match.word, term[-1].match.word + 1)
            yield Alias(match.side, words, name, fact.text, confidence)
