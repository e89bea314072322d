"""Where the words of facts meet the words of two texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from factwise.runtime.refinement.fact_states import ReadFact
from factwise.runtime.subwords import Pieces
from factwise.text.lemmas import lemma
from factwise.text.terms import is_stop
from factwise.text.tokens import Tokens


class Match(NamedTuple):
    """A word of a text (side 0 or 1), and the place of a like word among all the example's facts.

    `before` and `after` count the neighbours that also agree.
    """

    side: int
    word: int
    place: int
    before: int
    after: int


@dataclass(frozen=True)
class MatchedInput:
    texts: tuple[Tokens, Tokens]
    pieces: tuple[Pieces, Pieces]
    facts: Sequence[ReadFact]
    matches: Sequence[Match]

    def fact_starts(self) -> list[int]:
        """The place of each fact's first word, and then the number of places."""
        return [0, *accumulate(len(fact.tokens) for fact in self.facts)]


def is_content_lemma(lemma_: str) -> bool:
    return lemma_[:1].isalnum() and not is_stop(lemma_)


def find_matches(texts: Sequence[Tokens], facts: Sequence[Tokens]) -> list[Match]:
    """Stop words and marks match only as part of a run that holds another word."""
    places = defaultdict(list)
    # A gap before each fact ends every run at a fact's border.
    gapped: list[tuple[str, int]] = []
    for number, fact in enumerate(facts):
        gapped.append(("", 0))
        for own in map(lemma, fact.words):
            if is_content_lemma(own):
                places[own].append(len(gapped))
            gapped.append((own, len(gapped) - number - 1))
    gapped.append(("", 0))
    matches = set()
    for side, text in enumerate(texts):
        lemmas = [*map(lemma, text.words), " "]
        done = set()
        for word, own in enumerate(lemmas):
            for place in places.get(own, ()):
                if (word, place) in done:
                    continue
                low = high = 0
                while lemmas[word + low - 1] == gapped[place + low - 1][0]:
                    low -= 1
                while lemmas[word + high + 1] == gapped[place + high + 1][0]:
                    high += 1
                for step in range(low, high + 1):
                    done.add((word + step, place + step))
                    matches.add(
                        Match(side, word + step, gapped[place + step][1], step - low, high - step)
                    )
    return sorted(matches)
