"""Texts of different lengths, and the moves between their padded and flat layouts."""

from typing import NamedTuple

import torch
from torch import Tensor


class Texts(NamedTuple):
    """Texts whose tokens are rows of an embedding table.

    words: [texts, longest], padded with any valid row.
    lengths: [texts], each at least 1. There may be no texts at all.
    """

    words: Tensor
    lengths: Tensor

    def flat(self) -> Tensor:
        """[tokens]: the texts one after another, without padding."""
        return self.words[length_mask(self.lengths, self.words.size(1))]


def length_mask(lengths: Tensor, longest: int | None = None) -> Tensor:
    """[texts] -> [texts, longest], true where there is a token."""
    longest = int(lengths.max()) if longest is None else longest
    return torch.arange(longest, device=lengths.device) < lengths[:, None]


def pad(flat: Tensor, mask: Tensor, value: float = 0.0) -> Tensor:
    """[tokens, ...] -> [texts, longest, ...]."""
    padded = flat.new_full((mask.numel(), *flat.shape[1:]), value)
    return padded.index_copy(0, _positions(mask), flat).unflatten(0, mask.shape)  # type: ignore[no-untyped-call,no-any-return]


def unpad(padded: Tensor, mask: Tensor) -> Tensor:
    """[texts, longest, ...] -> [tokens, ...]."""
    return padded.flatten(0, 1).index_select(0, _positions(mask))


def rectified_max(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """ReLU, then the maximum within each group: [items, n], [items] -> [count, n]."""
    # Starting from zeros is the ReLU, and gives an empty group a zero vector.
    zeros = values.new_zeros(count, values.size(1))
    return zeros.scatter_reduce(0, groups[:, None].expand_as(values), values, "amax")


def _positions(mask: Tensor) -> Tensor:
    return mask.flatten().nonzero().squeeze(1)
