"""The paper's network, with its word vectors."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from factwise.artifacts.config import LiteConfig
from factwise.artifacts.vectors import VECTORS_FILE, VectorTable
from factwise.nn.model import TorchModel
from factwise.nn.network import Batch, Network
from factwise.runtime.lite.encoding import encode
from factwise.runtime.lite.model import LiteBase
from factwise.runtime.model import ModelInput


class LiteModel(TorchModel, LiteBase):
    config: LiteConfig

    def __init__(self, config: LiteConfig, vectors: VectorTable | None) -> None:
        super().__init__(config, vectors)
        self.network = Network(config.network)

    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        logits: Tensor = self.network(Batch.of(encode(inputs, self.vectors), self.device))
        return logits

    def save_extras(self, folder: Path) -> None:
        if self.vectors:
            self.vectors.save(folder / VECTORS_FILE)
