"""An exported backbone as a function of tensors."""

from pathlib import Path

import torch
from torch import Tensor

from factwise.runtime.session import Session

INPUTS = ("embeddings", "mask", "types")


class TensorSession:
    def __init__(self, path: Path) -> None:
        self._session = Session(path, optimise=True)

    def __call__(self, *tensors: Tensor) -> Tensor:
        given = zip(INPUTS, tensors, strict=False)
        return torch.from_numpy(self._session(**{n: own.detach().numpy() for n, own in given}))
