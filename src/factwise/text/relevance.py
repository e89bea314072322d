"""How much passages have in common with a query, by TF-IDF over lemmas."""

import math
from collections import Counter
from collections.abc import Sequence

from factwise.text.terms import STOP_WORDS, content_lemmas

Words = Sequence[str]


def relevance(
    passages: Sequence[Words], query: Words, bridges: Sequence[Sequence[Words]] = ()
) -> list[float]:
    """Each passage's summed IDF of the query's lemmas that it holds. Shorter passages win ties.

    `bridges` gives each passage further texts, whose lemmas count as its own if it shares one
    with them.
    """
    wanted = set(_content(query))
    held = [set(_content(words)) for words in passages]
    for lemmas, texts in zip(held, bridges, strict=False):
        lemmas.update(
            *[text for text in map(_content, texts) if lemmas.intersection(text) - wanted]
        )
    weights = _inverse_frequencies([lemmas & wanted for lemmas in held])
    return [
        math.fsum(weights[lemma] for lemma in lemmas & wanted) / len(words) ** 0.1
        for lemmas, words in zip(held, passages, strict=True)
    ]


def tf_idf_cosines(passages: Sequence[Words], query: Words) -> list[float]:
    """The cosine of each passage with the query, up to a factor that all share."""
    counts, wanted = [Counter(_content(words)) for words in passages], Counter(_content(query))
    weights = _inverse_frequencies([set(count) for count in counts])
    return [
        sum(
            count[lemma] * times * weights[lemma] ** 2
            for lemma, times in wanted.items()
            if lemma in count
        )
        / (math.hypot(*(times * weights[lemma] for lemma, times in count.items())) or 1)
        for count in counts
    ]


def _content(words: Words) -> list[str]:
    return [lemma for lemma in content_lemmas(words) if lemma not in STOP_WORDS]


def _inverse_frequencies(passages: list[set[str]]) -> dict[str, float]:
    frequencies = Counter(lemma for lemmas in passages for lemma in lemmas)
    return {lemma: 1 + math.log(len(passages) / count) for lemma, count in frequencies.items()}
