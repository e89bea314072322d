"""The backbone's states for the words of a fact. They depend on no example, so they are cached."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from cachetools import LRUCache
from torch import Tensor
from torch.nn import functional

from factwise.nn.pretrained.backbone import Backbone
from factwise.runtime.batching import like_lengths
from factwise.runtime.subwords import Pieces
from factwise.text.tokens import Tokens, tokenize

CACHE_BYTES = 1 << 27


@dataclass(frozen=True, slots=True)
class ReadFact:
    tokens: Tokens
    pieces: Pieces
    states: Tensor  # [words, state size], in half precision


class FactStates:
    def __init__(self, backbone: Backbone) -> None:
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
            self._cache.update(new)
        return known | new

    def _read(self, texts: list[str]) -> dict[str, ReadFact]:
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
            joined = torch.cat([next(states) for _ in own_parts])
            places = [Pieces(list(range(len(joined))), own_pieces.firsts, own_pieces.stops)]
            facts[text] = ReadFact(own_tokens, own_pieces, word_means(joined, places).half())
        return facts

    def _states(self, parts: list[list[int]]) -> list[Tensor]:
        """[subwords, state size] for each part."""
        found = {}
        for batch in like_lengths(list(map(len, parts)), on_cpu=self._backbone.table.is_cpu):
            joined = [self._backbone.subwords.join(parts[index]) for index in batch]
            with torch.no_grad():
                states = self._backbone.lower_half(
                    *self._backbone.embedded([j.ids for j in joined])
                )
            start = joined[0].starts[0]
            for index, own in zip(batch, states.float(), strict=True):
                found[index] = own[start : start + len(parts[index])]
        return [found[index] for index in range(len(parts))]


def word_means(table: Tensor, texts: Sequence[Pieces]) -> Tensor:
    """[words of all texts, size]: the mean of the rows of each word's subwords."""
    rows: list[int] = []
    offsets = []
    for ids, firsts, stops in texts:
        for first, stop in zip(firsts, stops, strict=True):
            offsets.append(len(rows))
            rows += ids[first:stop]
    indices = (torch.tensor(values, device=table.device) for values in (rows, offsets))
    return functional.embedding_bag(next(indices), table, next(indices), mode="mean")
