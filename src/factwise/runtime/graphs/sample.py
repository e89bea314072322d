"""A sample text in float, which shows the quantiser how large each dimension's values are."""

from typing import NamedTuple

import numpy as np

from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.families import Architecture
from factwise.runtime.graphs.layer_weights import Layer
from factwise.runtime.graphs.layout import bucket_rows
from factwise.runtime.logits import softmax
from factwise.runtime.subwords import Joined, Subwords
from factwise.text.tokens import tokenize

_TEXTS = (
    "When the storm closed the harbour on 12 March 2019, Maria Okafor moved nearly 3,400 tonnes of "
    "grain by rail instead. Staff may not approve their own expenses, unless a manager (grade B or "
    "above) agrees in writing. yeah I don't think he ever liked it much, but the children were "
    "happy. Enzymes speed up reactions in living cells.",
    "Who sent the cargo by train? Nobody was hurt, and it cost less than $50.",
)


class Seen(NamedTuple):
    """What each linear part of a layer was given, and the layer's result. All [tokens, any]."""

    projections: Floats
    attended: Floats
    inner: Floats
    output: Floats
    states: Floats


def sample_input(subwords: Subwords) -> Joined:
    first, second = (subwords.of(tokenize(text)).ids for text in _TEXTS)
    second = second[: subwords.room // 2]
    return subwords.join(first[: subwords.room - len(second)], second)


def seen_in(layer: Layer, states: Floats, shape: Architecture) -> Seen:
    attended = _attention(layer, states, shape)
    middle = layer.attended_norm(states + layer.attended(attended))
    inner = layer.inner(middle)
    inner *= (1 + np.tanh(0.79788 * inner * (1 + 0.044715 * inner * inner))) / 2  # GELU
    return Seen(states, attended, middle, inner, layer.output_norm(middle + layer.output(inner)))


def _attention(layer: Layer, states: Floats, shape: Architecture) -> Floats:
    by_head = layer.projections(states).reshape(len(states), 3, shape.heads, -1)
    queries, keys, values = by_head.transpose(1, 2, 0, 3)  # [heads, tokens, width]
    scores = queries @ keys.swapaxes(1, 2)
    if layer.positions:
        as_queries, as_keys = (own.swapaxes(1, 2) for own in layer.positions)
        places = np.arange(len(states))
        rows = bucket_rows(places[:, None] - places, shape)
        scores += (queries @ as_keys)[:, places[:, None], rows] + (keys @ as_queries)[
            :, places, rows
        ]
    attended: Floats = softmax(scores).astype(np.float32) @ values
    return attended.swapaxes(0, 1).reshape(states.shape)
