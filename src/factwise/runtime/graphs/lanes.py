"""The indices with which the graphs of `layers.py` read texts of different lengths.

An LSTM reads a few lanes side by side. Each holds several texts, with a gap between them that
resets its state, so that little is padding.
"""

import heapq
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwise.runtime.arrays import FlatTexts, Integers, starts_of

Layout = dict[str, NDArray[Any]]

# More would not make the LSTM's matrix products faster.
_MOST_LANES = 18


def lanes_of(name: str, lengths: Integers, rows: Integers | None = None) -> Layout:
    """For texts that lie end to end in a table, or else in these `rows` of it."""
    tokens = int(lengths.sum())
    lanes = min(_MOST_LANES, max(1, tokens // int(lengths.max(initial=1))))
    # The longest text first, each into the emptiest lane. A place is `time * lanes + lane`.
    free, firsts, sizes = list(range(lanes)), [0] * len(lengths), lengths.tolist()
    for text in np.argsort(-lengths, kind="stable").tolist():
        firsts[text] = heapq.heapreplace(free, free[0] + (sizes[text] + 1) * lanes)
    places = np.repeat(np.array(firsts, np.int64) - starts_of(lengths) * lanes, lengths)
    places += np.arange(tokens) * lanes  # [tokens]
    times = max(1, max(free) // lanes - 1)
    sources, gaps = np.zeros(times * lanes, np.int64), np.ones(times * lanes, np.float32)
    sources[places], gaps[places] = np.arange(tokens) if rows is None else rows, 0
    forwards = places + places // lanes * lanes  # The output is [time, way, lane].
    return {
        f"{name}_sources": sources.reshape(times, lanes),
        f"{name}_gaps": gaps.reshape(times, lanes, 1),
        f"{name}_places": np.stack([forwards, forwards + lanes], axis=1),
    }


def refiner_layout(lemmas: Integers, steps: Sequence[FlatTexts], *, update_unread: bool) -> Layout:
    """As the arguments of `nn.Refiner`."""
    layout: Layout = {}
    for step, (words, lengths) in enumerate(steps):
        is_updated = np.full(len(lemmas), update_unread)  # by lemma
        is_updated[lemmas[words]] = True
        rows = np.flatnonzero(is_updated[lemmas])
        layout |= lanes_of(f"step{step}", lengths, words)
        layout[f"step{step}_read_lemmas"] = lemmas[words]
        layout[f"step{step}_rows"], layout[f"step{step}_row_lemmas"] = rows, lemmas[rows]
    return layout
