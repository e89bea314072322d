"""Texts of different lengths as NumPy arrays, end to end."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# A score that is low enough for a share of exactly 0.
HIDDEN = np.float32(-1e30)


class FlatTexts(NamedTuple):
    words: Integers  # [tokens], rows of an embedding table
    lengths: Integers  # [texts], each at least 1. There may be no texts at all.


def integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)


def starts_of(lengths: Integers) -> Integers:
    starts: Integers = lengths.cumsum() - lengths
    return starts


def run_means(table: NDArray[Any], rows: Integers, offsets: Integers) -> Floats:
    """The mean of each run of `rows`, which begins at its offset: [offsets, size]."""
    totals: Floats = np.add.reduceat(table[rows].astype(np.float32), offsets)
    return totals / np.diff(offsets, append=len(rows)).astype(np.float32)[:, None]
