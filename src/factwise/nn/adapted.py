"""A frozen transformer with an adapter, which reads facts as evidence."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from factwise.artifacts.config import EvidenceConfig
from factwise.nn.adapter import attach_adapter
from factwise.nn.backbones import Whole
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.backbone import Backbone
from factwise.runtime.batching import like_lengths
from factwise.runtime.evidence import evidence_input, facts_that_fit, leaves_room
from factwise.runtime.model import Logits, ModelInput
from factwise.runtime.subwords import Joined
from factwise.text.tokens import Tokens


class AdaptedModel(TorchModel):
    """The model that is trained. It is also the `Transformer` of an exact `EvidenceModel`."""

    config: EvidenceConfig
    longest_span = 0

    def __init__(
        self,
        config: EvidenceConfig,
        backbone: Backbone,
        frozen_as: Callable[[nn.Linear], nn.Module] = lambda linear: linear,
    ) -> None:
        assert isinstance(backbone.whole, Whole)
        self.config, self.backbone, self.subwords = config, backbone, backbone.subwords
        model = backbone.whole.model
        self.network = attach_adapter(model, config.rank, frozen_as) if config.rank else nn.Module()

    @property
    def device(self) -> torch.device:
        return self.backbone.table.device

    def fits(self, first: Tokens, second: Tokens) -> bool:
        return leaves_room(self.subwords, first, second)

    def readable(self, first: Tokens, second: Tokens, facts: Sequence[str]) -> Sequence[str]:
        return facts_that_fit(self.subwords, first, second, facts)

    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        return self._run([evidence_input(self.subwords, own) for own in inputs])

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        return set()

    def __call__(self, inputs: Sequence[Joined]) -> list[Logits]:
        with torch.inference_mode():
            return list(self._run(inputs).cpu().numpy()) if inputs else []

    def _run(self, inputs: Sequence[Joined]) -> Tensor:
        """[inputs, 3]."""
        backbone = self.backbone
        batches = like_lengths([len(own.ids) for own in inputs], on_cpu=self.device.type == "cpu")
        parts = [
            backbone.whole(
                *backbone.embedded([inputs[index].ids for index in batch]),
                backbone.padded([inputs[index].types for index in batch]),
            ).float()
            for batch in batches
        ]
        order = [index for batch in batches for index in batch]
        return torch.cat(parts)[torch.tensor(order, device=self.device).argsort()]
