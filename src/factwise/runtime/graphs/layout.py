"""The indices with which an encoder's graph pads a batch for attention, and unpads it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwise.runtime.arrays import HIDDEN
from factwise.runtime.graphs.families import Architecture


def layout_of(lengths: Sequence[int], shape: Architecture) -> dict[str, NDArray[Any]]:
    texts, length, heads = len(lengths), max(lengths), np.arange(shape.heads)
    sizes = np.array(lengths)
    firsts = sizes.cumsum() - sizes
    real = np.arange(length) < sizes[:, None]  # [texts, length]
    tokens = firsts[:, None] + np.arange(length) * real
    # A token's row holds its queries, its keys and its values, each head after head.
    queries = tokens * 3 * shape.heads + heads[:, None, None]  # [heads, texts, length]
    places = np.flatnonzero(real)  # [tokens]
    layout = {
        "firsts": firsts,
        "positions": places % length,
        "queries": queries,
        "keys": queries + shape.heads,
        "values": queries + 2 * shape.heads,
        "mask": np.where(real, np.float32(0), HIDDEN)[:, None],
        "packed": places[:, None] + heads * texts * length,  # [tokens, heads]
    }
    if shape.buckets:
        distances = np.arange(2 * length) - (length - 1)
        layout |= {
            "ahead": bucket_rows(distances, shape),
            "behind": bucket_rows(-distances, shape),
            "flat_shape": np.array([shape.heads, texts, 2 * length * length]),
            "skew_start": np.array([length - 1]),
            "skewed_shape": np.array([shape.heads, texts, length, 2 * length - 1]),
            "length": np.array([length]),
        }
    return layout


def bucket_rows(distances: NDArray[np.int64], shape: Architecture) -> NDArray[np.int64]:
    """Near distances have a row each in DeBERTa's table, and far ones share rows."""
    near = shape.buckets // 2
    sizes = np.abs(distances)
    shares = np.log(np.maximum(sizes, near) / near) / np.log((shape.farthest - 1) / near)
    far = (np.ceil(shares * (near - 1)).astype(np.int64) + near) * np.sign(distances)
    rows = np.where(sizes <= near, distances, far) + shape.buckets
    return rows.clip(0, 2 * shape.buckets - 1)
