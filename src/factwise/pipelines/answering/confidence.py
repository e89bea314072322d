"""An answer's score, on one scale for every question and document."""

import math
from typing import NamedTuple

from factwise.pipelines.answering.spans import ExcerptWindow
from factwise.runtime.model import Logits

# The least score of an answer that is found: with the reranker, and for other models.
FOUND_SCORE, FOUND_SHARE = 0.4, 0.1

# Past this, the passage is on the question's subject, whether or not it holds the answer.
_ON_THE_SUBJECT = 2.0
# Prose may leave its subject unnamed, but a row of a table is about what it names.
_IN_A_ROW = 3


class Signs(NamedTuple):
    """What tells a right answer from a wrong one."""

    margin: float  # The span's logit, where "no answer" has 0.
    share: float  # The logarithm of its probability among the spans of its excerpt.
    relevance: float  # The reranker's logit for its passage.
    unnamed: float  # Over 0 if the question has a name that the excerpt and its facts lack.


# A logistic regression on whether an answer is right; scripts/fit_answer_scores.py prints these.
_BIAS = 0.35
_WEIGHTS = Signs(margin=0.29, share=0.23, relevance=0.08, unnamed=-1.05)


def signs_of(window: ExcerptWindow, logits: Logits, span: range) -> Signs:
    margin = _margin(logits, span)
    share = min(0.0, margin - window.log_total(logits))
    unnamed = window.lacks_a_name * (_IN_A_ROW if window.excerpt.kind == "row" else 1)
    return Signs(margin, share, min(window.excerpt.score, _ON_THE_SUBJECT), unnamed)


def calibrated(signs: Signs) -> float:
    logit = _BIAS + sum(map(math.prod, zip(_WEIGHTS, signs, strict=True)))
    return 1 / (1 + math.exp(min(-logit, 700)))


def share_of(logits: Logits, span: range, log_total: float, *, abstains: bool) -> float:
    """The score of a model that reads without the reranker: the span's probability.

    `log_total` is that of the strongest window, so that a long text does not thin out the scores.
    """
    if abstains:
        log_total = max(log_total, 0) + math.log1p(math.exp(-abs(log_total)))
    return min(1.0, math.exp(_margin(logits, span) - log_total))


def _margin(logits: Logits, span: range) -> float:
    return float(logits[span[0], 0] + logits[span[-1], 1])
