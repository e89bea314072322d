"""A transformer's weights, layer by layer, with an adapter's changes added in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from factwise.artifacts.checkpoint import Weights
from factwise.errors import file_error
from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.families import Architecture


class Linear(NamedTuple):
    matrix: Floats  # [outputs, inputs]
    bias: Floats  # [outputs]

    def __call__(self, tokens: Floats) -> Floats:
        return tokens @ self.matrix.T + self.bias


class Norm(NamedTuple):
    scale: Floats
    bias: Floats
    epsilon: float

    def __call__(self, tokens: Floats) -> Floats:
        centred = tokens - tokens.mean(axis=1, keepdims=True)
        centred /= np.sqrt(centred.var(axis=1, keepdims=True) + self.epsilon)
        normalised: Floats = centred * self.scale + self.bias
        return normalised


class Layer(NamedTuple):
    """`projections` gives scaled queries, then keys, then values."""

    projections: Linear
    # DeBERTa's relative positions as scaled queries and as keys, each [heads, buckets, width].
    positions: tuple[Floats, Floats] | None
    attended: Linear
    attended_norm: Norm
    inner: Linear
    output: Linear
    output_norm: Norm


class LayerWeights:
    """An `adapter` holds `MODULE.up` and `MODULE.down` for linear modules."""

    def __init__(self, weights: Weights, shape: Architecture, adapter: Path | None) -> None:
        self._weights, self._shape = weights, shape
        self._adapter = Weights(adapter) if adapter else None
        if self._adapter:
            _check_adapter(self._adapter, weights)

    def layer(self, number: int) -> Layer:
        shape, family = self._shape, self._shape.family
        layer = f"{family.layer}.{number}"
        scale = np.float32((shape.size // shape.heads * (3 if shape.buckets else 1)) ** -0.5)
        modules = [f"{layer}.{name}" for name in family.projections]
        own = list(map(self._own, modules))
        positions = None
        if shape.buckets:  # They are projected without the adapter.
            positions = self._positions(own[0]) * scale, self._positions(own[1])
        matrix, bias = map(np.concatenate, zip(*map(self._adapted, modules, own), strict=True))
        matrix[: shape.size] *= scale
        bias[: shape.size] *= scale
        return Layer(
            Linear(matrix, bias),
            positions,
            self.linear(f"{layer}.{family.attended}"),
            self.norm(f"{layer}.{family.attended_norm}"),
            self.linear(f"{layer}.{family.inner}"),
            self.linear(f"{layer}.{family.output}"),
            self.norm(f"{layer}.{family.output_norm}"),
        )

    def linear(self, module: str) -> Linear:
        return self._adapted(module, self._own(module))

    def norm(self, module: str) -> Norm:
        return Norm(*self._own(module), self._shape.epsilon)

    def _own(self, module: str) -> Linear:
        return Linear(self._weights[f"{module}.weight"], self._weights[f"{module}.bias"])

    def _adapted(self, module: str, own: Linear) -> Linear:
        if not self._adapter or f"{module}.up" not in self._adapter:
            return own
        matrix = self._adapter[f"{module}.up"] @ self._adapter[f"{module}.down"]
        matrix += own.matrix
        return Linear(matrix, own.bias)

    def _positions(self, projection: Linear) -> Floats:
        table = self._weights["deberta.encoder.rel_embeddings.weight"][: 2 * self._shape.buckets]
        projected = projection(self.norm("deberta.encoder.LayerNorm")(table))
        return projected.reshape(len(table), self._shape.heads, -1).transpose(1, 0, 2)


def _check_adapter(adapter: Weights, weights: Weights) -> None:
    for name in adapter.shapes:
        module, _, part = name.rpartition(".")
        if part in ("up", "down"):
            up, down = (adapter.shapes.get(f"{module}.{own}", ()) for own in ("up", "down"))
            if up[1:] != down[:1] or up[:1] + down[1:] != weights.shapes.get(f"{module}.weight"):
                raise file_error(adapter.path, f"{name} does not fit the backbone")
