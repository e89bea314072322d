"""Muon (Jordan et al., 2024): momentum, with each matrix's update made nearly orthogonal."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

_MOMENTUM = 0.95
_ROUNDS = 5
_POLYNOMIAL = (3.4445, -4.775, 2.0315)
_ADAM_UPDATE_SIZE = 0.2  # Updates get Adam's usual size, so that one learning rate serves both.


class Muon(Optimizer):
    """As torch's, but in float32: bfloat16 doubles a whole step's time on a CPU that lacks it."""

    def __init__(self, matrices: Iterable[nn.Parameter], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            if (gradient := matrix.grad) is None:
                continue
            momentum = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
            momentum.lerp_(gradient, 1 - _MOMENTUM)
            update = _orthogonal(gradient.lerp(momentum, _MOMENTUM))
            size = _ADAM_UPDATE_SIZE * max(matrix.shape) ** 0.5
            matrix -= group["lr"] * (size * update + group["weight_decay"] * matrix)


def _orthogonal(matrix: Tensor) -> Tensor:
    """[rows, columns] with its singular values brought near 1, by Newton-Schulz rounds."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T  # [rows, rows]
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
