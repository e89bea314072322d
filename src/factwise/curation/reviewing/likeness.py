"""How much two statements speak of the same matter, by word vectors and WordNet."""

from collections.abc import Collection, Mapping, Sized
from functools import lru_cache
from math import log

import numpy as np

from factwise.artifacts.vectors import Floats, shipped_vectors
from factwise.curation.reviewing.statements import Statement, is_number
from factwise.knowledge.snapshot import snapshot
from factwise.retrieval.finder import shipped_background

_MOST_KEYS = 12
# Two names or two numbers may well be rival values of one thing.
_RIVAL_VALUES = 0.6
_CHANCE = 0.25  # The cosine that any two common words reach.


class Likeness:
    """`holders` gives the statements that hold each key: a rare word weighs more."""

    def __init__(self, holders: Mapping[str, Sized], total: int) -> None:
        self._holders, self._total = holders, total

    def __call__(self, one: Statement, other: Statement, topic: Collection[str]) -> float:
        """From 0 to 1, of what they say beside their `topic`. The briefer one counts most."""
        first, second = (self._rarest(own.keys.difference(topic)) for own in (one, other))
        if not first or not second:
            return 1 / (1 + len(first) + len(second))
        names = one.names | other.names
        table = [[_of_words(a, b, a in names and b in names) for b in second] for a in first]
        low, high = sorted(
            [
                self._weighted(first, [max(row) for row in table]),
                self._weighted(second, [max(column) for column in zip(*table, strict=True)]),
            ]
        )
        return (low + 2 * high) / 3

    def _rarest(self, keys: Collection[str]) -> list[str]:
        return sorted(keys, key=lambda key: (len(self._holders[key]), key))[:_MOST_KEYS]

    def _weighted(self, keys: list[str], values: list[float]) -> float:
        weights = [log(2 + self._total / len(self._holders[key])) for key in keys]
        return sum(w * value for w, value in zip(weights, values, strict=True)) / sum(weights)


@lru_cache(maxsize=1 << 16)
def related(key: str, relation: str) -> frozenset[str]:
    with snapshot(shipped_background()) as wordnet:
        return frozenset(wordnet.related(key, relation, both_ways=True))


@lru_cache(maxsize=1 << 14)
def opposites_of(key: str) -> frozenset[str]:
    """WordNet's, and the key with or without a prefix that denies."""
    affixed = (
        key.removeprefix(prefix) if key.startswith(prefix) else prefix + key
        for prefix in ("un", "in", "im", "non", "dis")
    )
    return related(key, "Antonym").union(affixed)


@lru_cache(maxsize=1 << 18)
def _of_words(one: str, other: str, are_names: bool) -> float:
    if one == other or other in opposites_of(one):
        return 1.0
    if is_number(one) != is_number(other):
        return 0.0
    above_chance = (float(_unit(one) @ _unit(other)) - _CHANCE) / (1 - _CHANCE)
    return max(_RIVAL_VALUES * (are_names or is_number(one)), above_chance)


@lru_cache(maxsize=1 << 15)
def _unit(word: str) -> Floats:
    vector: Floats = shipped_vectors().look_up([word])[0]
    return vector / np.float32(np.linalg.norm(vector) + 1e-8)
