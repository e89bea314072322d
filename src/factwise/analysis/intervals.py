"""Bootstrap intervals."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 2_000


def interval_of_mean(values: Sequence[float]) -> list[float]:
    """The middle 95% of the means of resampled values."""
    distinct, counts = np.unique(values, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(values), counts / len(values), _RESAMPLES)
    low, high = np.quantile(draws @ distinct / len(values), [0.025, 0.975])
    return [float(low), float(high)]
