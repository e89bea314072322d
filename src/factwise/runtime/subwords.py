"""A backbone's subwords, lined up with words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from tokenizers import Tokenizer

from factwise.text.tokens import Tokens

_SURROGATES = re.compile("[\ud800-\udfff]")

Split = tuple[list[int], list[tuple[int, int]]]
"""A text's subwords, and their offsets in it."""


class Pieces(NamedTuple):
    """A text's subwords. Word i has `ids[firsts[i]:stops[i]]`, which is never empty."""

    ids: list[int]
    firsts: list[int]
    stops: list[int]

    def by_word(self) -> list[list[int]]:
        return [self.ids[first:stop] for first, stop in zip(self.firsts, self.stops, strict=True)]


class Joined(NamedTuple):
    """The input for two texts, and where in it each begins."""

    ids: list[int]
    types: list[int]
    starts: tuple[int, int]


class Subwords:
    """`limit` is the longest input, markers included. `split` stands in for the tokenizer."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        limit: int,
        unknown: int,
        split: Callable[[str], Split] | None = None,
    ) -> None:
        self._split = split or partial(split_by, tokenizer)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.limit, self.unknown = tokenizer, limit, unknown
        probe = tokenizer.encode("a", "a")
        self._layout = list(zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True))
        # "[SEP]" in a user's text is text.
        tokenizer.encode_special_tokens = True
        self._markers = {id_ for text, id_, _ in self._layout if text is None}
        self.room = limit - sum(text is None for text, _, _ in self._layout)
        self._encode = lru_cache(maxsize=2048)(self._encoded)

    def count(self, tokens: Tokens) -> int:
        return len(self._encode(tokens.covered())[0])

    def of(self, tokens: Tokens, *, spaced: bool = False) -> Pieces:
        """With `spaced`, the first word is split as it would be after a space."""
        ids, starts, ends = self._encode(" " * spaced + tokens.covered())
        shift = tokens.starts[0] - spaced
        firsts = [min(bisect_right(ends, start - shift), len(ids) - 1) for start in tokens.starts]
        stops = [
            max(bisect_left(starts, end - shift), first + 1)
            for end, first in zip(tokens.ends, firsts, strict=True)
        ]
        return Pieces(ids, firsts, stops)

    def join(self, *texts: list[int]) -> Joined:
        """One text or two, with the backbone's markers around them."""
        ids: list[int] = []
        types: list[int] = []
        starts: dict[int, int] = {}
        for text, marker, type_ in self._layout:
            if text is None or text not in starts:
                own = [marker] if text is None else texts[text]
                if text is not None:
                    starts[text] = len(ids)
                ids += own
                types += [type_] * len(own)
            if text is None and len(starts) == len(texts) == 1:
                break
        return Joined(ids, types, (starts[0], starts.get(1, len(ids))))

    def _encoded(self, text: str) -> tuple[list[int], list[int], list[int]]:
        found, offsets = self._split(_SURROGATES.sub("\ufffd", text))
        if not (ids := [self.unknown if id_ in self._markers else id_ for id_ in found]):
            return [self.unknown], [0], [len(text)]
        starts, ends = map(list, zip(*offsets, strict=True))
        return ids, starts, ends


def split_by(tokenizer: Tokenizer, text: str) -> Split:
    encoding = tokenizer.encode(text, add_special_tokens=False)
    return encoding.ids, encoding.offsets
