"""A model in torch, which can also be trained."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from factwise.errors import FactwiseError
from factwise.pauses import pause
from factwise.runtime.batching import like_sizes
from factwise.runtime.model import Logits, Model, ModelInput

_BATCH_TOKENS = 8_000


class TorchModel(Model):
    """`network` holds the weights that are trained and saved."""

    network: nn.Module

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @abstractmethod
    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        """[inputs, 3] in the order of `LABELS`, or [inputs, longest passage, 2] for spans."""

    def save_extras(self, folder: Path) -> None:
        """Write what the model needs besides its config and weights."""

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        return [logits.numpy() for logits in self.infer(inputs)]

    def infer(self, inputs: Sequence[ModelInput]) -> list[Tensor]:
        """Each input's logits on the CPU, in order. Inputs of like length share a batch."""
        results: dict[int, Tensor] = {}
        with torch.inference_mode():
            for batch in like_sizes(inputs, _BATCH_TOKENS):
                pause()
                logits = self.logits([inputs[index] for index in batch]).cpu()
                results.update(zip(batch, logits, strict=True))
        return [results[index] for index in range(len(inputs))]


def choose_device(name: str | None) -> torch.device:
    """The named device, or else a GPU if there is one."""
    if name in (None, "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).add(1).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError):
        raise FactwiseError(f"the device {name!r} is not available here; use cpu") from None
