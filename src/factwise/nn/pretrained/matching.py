"""Where the words of facts meet the words of two texts, as the fact reader's input."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from factwise.nn.fact_reader import MATCH_FEATURES, FactBatch
from factwise.nn.pretrained.fact_states import ReadFact, word_means
from factwise.runtime.subwords import Pieces
from factwise.text.lemmas import is_known, lemma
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


def fact_batch(examples: Sequence[MatchedInput], table: Tensor) -> FactBatch:
    """Matches keep the order of the examples, and their order within each."""
    facts = [fact for example in examples for fact in example.facts]
    lengths = [[len(example.texts[side]) for example in examples] for side in (0, 1)]
    fact_words = [example.fact_starts()[-1] for example in examples]
    starts = [0, *accumulate(chain(*lengths, fact_words))]
    features: list[Sequence[bool]] = [()] * starts[-1]
    lemmas = list(range(starts[-1]))
    words, places, match_features = [], [], []
    for number, example in enumerate(examples):
        own = starts[number :: len(examples)][:3]
        rows = chain(*(range(own[side], own[side] + lengths[side][number]) for side in (0, 1)))
        rows = chain(rows, range(own[2], own[2] + fact_words[number]))
        first_row: dict[str, int] = {}
        for row, (lemma_, own_features) in zip(rows, _word_features(example), strict=True):
            features[row] = own_features
            if is_content_lemma(lemma_):
                lemmas[row] = first_row.setdefault(lemma_, row)
        for side, word, place, before, after in example.matches:
            words.append(own[side] + word)
            places.append(own[2] - starts[2 * len(examples)] + place)
            runs = (length > step for length in (before, after) for step in range(3))
            match_features.append((side == 0, side == 1, *runs))

    def tensor(values: object, kind: type = np.int64) -> Tensor:
        return torch.from_numpy(np.array(values, dtype=kind)).to(table.device)

    pieces = [example.pieces[side] for side in (0, 1) for example in examples]
    return FactBatch(
        embeddings=word_means(table, pieces + [fact.pieces for fact in facts]),
        states=torch.cat([fact.states.float() for fact in facts]),
        features=tensor(features, np.float32),
        lemmas=tensor(lemmas),
        lengths=(tensor(lengths[0]), tensor(lengths[1]), tensor([len(f.tokens) for f in facts])),
        fact_words=tensor(fact_words),
        match_words=tensor(words),
        match_places=tensor(places),
        match_features=tensor(match_features, np.float32).view(-1, MATCH_FEATURES),
    )


def _word_features(example: MatchedInput) -> Iterator[tuple[str, tuple[bool, ...]]]:
    """Each word's lemma, with what the word looks like and where else it occurs."""
    texts = [*example.texts, *(fact.tokens for fact in example.facts)]
    pieces = [*example.pieces, *(fact.pieces for fact in example.facts)]
    lemmas = [list(map(lemma, text.words)) for text in texts]
    first, second = ({*own, *pairwise(own)} for own in lemmas[:2])
    in_facts = Counter(chain.from_iterable(map(set, lemmas[2:])))
    for number, (text, own, (_, firsts, stops)) in enumerate(
        zip(texts, lemmas, pieces, strict=True)
    ):
        pairs = list(pairwise(["", *own, ""]))
        for word, lemma_ in enumerate(own):
            content, subwords = is_content_lemma(lemma_), stops[word] - firsts[word]
            yield (
                lemma_,
                (
                    content and lemma_ in first,
                    content and lemma_ in second,
                    content and in_facts[lemma_] > (number > 1),
                    pairs[word] in first,
                    pairs[word] in second,
                    pairs[word + 1] in first,
                    pairs[word + 1] in second,
                    content,
                    subwords > 1,
                    subwords > 2,
                    *_looks(text.text[text.starts[word] : text.ends[word]]),
                ),
            )


@lru_cache(maxsize=1 << 14)
def _looks(word: str) -> tuple[bool, ...]:
    return (
        word.isalpha() and not is_known(word.lower()),
        word[0].isupper(),
        len(word) > 1 and word.isupper(),
        any(map(str.isdigit, word)),
        not word[0].isalnum(),
    )
