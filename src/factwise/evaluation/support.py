"""How well scores and verdicts tell supported responses from unsupported ones, in percent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class Outcome(NamedTuple):
    gold: bool
    passed: bool
    score: float


def support_report(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """F1 is for the unsupported. A measure is `None` where it needs a kind that no row has."""
    good, bad = ([own for own in outcomes if own.gold == gold] for gold in (True, False))
    passed, caught = sum(own.passed for own in good), sum(not own.passed for own in bad)
    has_both = bool(good and bad)
    return {
        "rows": len(outcomes),
        "accuracy": _percent(passed + caught, len(outcomes)),
        "balanced_accuracy": 50 * (passed / len(good) + caught / len(bad)) if has_both else None,
        "auroc": auroc([o.score for o in good], [o.score for o in bad]) if has_both else None,
        "f1": _percent(2 * caught, len(bad) + caught + len(good) - passed),
        "supported_passed": _percent(passed, len(good)),
        "unsupported_caught": _percent(caught, len(bad)),
    }


def auroc(good: Sequence[float], bad: Sequence[float]) -> float:
    """The chance that a good row outscores a bad one. A tie counts half."""
    ordered = np.sort(bad)
    below, not_above = ordered.searchsorted(good, "left"), ordered.searchsorted(good, "right")
    return float(50 * (below + not_above).mean() / len(bad))


def _percent(count: int, total: int) -> float | None:
    return 100 * count / total if total else None
