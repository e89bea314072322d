"""The backbone's states for the words of a fact. They depend on no example, so they are cached."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from factwise.runtime.arrays import Floats
from factwise.runtime.subwords import Joined, Pieces, Subwords
from factwise.text.tokens import Tokens, tokenize

CACHE_BYTES = 1 << 27


@dataclass(frozen=True, slots=True)
class ReadFact:
    tokens: Tokens
    pieces: Pieces
    states: NDArray[np.float16]  # [words, state size]


class StateSource(Protocol):
    @property
    def subwords(self) -> Subwords: ...

    def middle_states(self, inputs: Sequence[Joined]) -> list[Floats]:
        """[subwords, state size] for each."""


class FactStates:
    def __init__(self, backbone: StateSource) -> None:
        self._backbone = backbone
        self._cache: LRUCache[str, ReadFact] = LRUCache(CACHE_BYTES, lambda f: f.states.nbytes)
        self._lock = threading.Lock()

    def of(self, texts: Iterable[str], *, cached: bool) -> dict[str, ReadFact]:
        wanted = list(dict.fromkeys(texts))
        if not cached:
            return self._read(wanted)
        with self._lock:
            known = {text: self._cache[text] for text in wanted if text in self._cache}
        new = self._read([text for text in wanted if text not in known])
        with self._lock:
            self._cache.update(new)
        return known | new

    def _read(self, texts: list[str]) -> dict[str, ReadFact]:
        if not texts:
            return {}
        subwords = self._backbone.subwords
        tokens = list(map(tokenize, texts))
        pieces = [subwords.of(own, spaced=True) for own in tokens]
        # A fact that is too long for the backbone is read in parts.
        parts = [
            [
                own.ids[start : start + subwords.room]
                for start in range(0, len(own.ids), subwords.room)
            ]
            for own in pieces
        ]
        states = iter(self._states(list(chain.from_iterable(parts))))
        facts = {}
        for text, own_tokens, own_pieces, own_parts in zip(
            texts, tokens, pieces, parts, strict=True
        ):
            joined = np.concatenate([next(states) for _ in own_parts])
            words = zip(own_pieces.firsts, own_pieces.stops, strict=True)
            means = [joined[first:stop].sum(axis=0) / (stop - first) for first, stop in words]
            facts[text] = ReadFact(own_tokens, own_pieces, np.array(means, np.float16))
        return facts

    def _states(self, parts: list[list[int]]) -> list[Floats]:
        """[subwords, state size] for each part, without the markers."""
        joined = list(map(self._backbone.subwords.join, parts))
        states = self._backbone.middle_states(joined)
        return [
            own[inputs.starts[0] :][: len(part)]
            for own, inputs, part in zip(states, joined, parts, strict=True)
        ]
