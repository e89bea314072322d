"""The arithmetic of logits, in NumPy."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray


def softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    """Over the last axis."""
    shares = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    probabilities: NDArray[np.float64] = shares / shares.sum(axis=-1, keepdims=True)
    return probabilities


def log_total(logits: NDArray[Any]) -> float:
    """The logarithm of a softmax's denominator: [items] -> a number."""
    return float(np.logaddexp.reduce(logits.astype(np.float64)))


def span_logits(logits: NDArray[Any], longest_span: int) -> NDArray[Any]:
    """[tokens, 2] -> [tokens, longest_span]: every span, by its start and its further tokens."""
    ends = np.pad(logits[:, 1], (0, longest_span - 1), constant_values=-np.inf)
    spans: NDArray[Any] = logits[:, :1] + sliding_window_view(ends, longest_span)
    return spans
