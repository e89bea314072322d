"""Matched texts and facts as the fact reader's input."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, pairwise

import numpy as np

from factwise.runtime.arrays import Floats, Integers, integers
from factwise.runtime.refinement.matching import MatchedInput, is_content_lemma
from factwise.text.lemmas import is_known, lemma

WORD_FEATURES = 15
MATCH_FEATURES = 8
EMBEDDING_SCALE = 0.5


@dataclass(frozen=True)
class ReaderInput:
    """Words come in the order: all first texts, all second texts, all facts.

    A match is a word of a text and a word of one of its facts that have the same lemma.
    """

    subwords: Integers  # [subwords], word after word
    offsets: Integers  # [words], where each one's subwords begin
    states: Floats  # [fact words, state size]
    features: Floats  # [words, WORD_FEATURES]
    lemmas: Integers  # [words]
    lengths: tuple[Integers, Integers, Integers]  # [examples], [examples], [facts]
    fact_words: Integers  # [examples], the words in all of an example's facts
    match_words: Integers  # [matches], among words
    match_places: Integers  # [matches], among fact words
    match_features: Floats  # [matches, MATCH_FEATURES]


def reader_input(examples: Sequence[MatchedInput]) -> ReaderInput:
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

    pieces = [example.pieces[side] for side in (0, 1) for example in examples]
    by_word = [word for own in pieces + [fact.pieces for fact in facts] for word in own.by_word()]
    return ReaderInput(
        subwords=integers(chain.from_iterable(by_word)),
        offsets=integers([0, *accumulate(map(len, by_word[:-1]))]),
        states=np.concatenate([fact.states for fact in facts], dtype=np.float32),
        features=np.array(features, np.float32),
        lemmas=integers(lemmas),
        lengths=(
            integers(lengths[0]),
            integers(lengths[1]),
            integers(len(f.tokens) for f in facts),
        ),
        fact_words=integers(fact_words),
        match_words=integers(words),
        match_places=integers(places),
        match_features=np.array(match_features, np.float32).reshape(-1, MATCH_FEATURES),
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
