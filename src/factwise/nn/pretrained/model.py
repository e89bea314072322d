"""The refiner in torch: read the facts, update the embeddings they are about, run the backbone."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from factwise.artifacts.config import PretrainedConfig
from factwise.nn.editor import Editor
from factwise.nn.fact_reader import FactBatch, FactReader
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.backbone import Backbone
from factwise.runtime.batching import in_batches
from factwise.runtime.model import ModelInput
from factwise.runtime.refinement.decisions import Decision, Readout
from factwise.runtime.refinement.edits import EditedInput, edited_input, edits_for
from factwise.runtime.refinement.features import ReaderInput
from factwise.runtime.refinement.matching import MatchedInput
from factwise.runtime.refinement.reading import ReadingModel


class Refinement(nn.Module):
    """All that is trained."""

    def __init__(self, config: PretrainedConfig, backbone: Backbone) -> None:
        super().__init__()
        size = backbone.table.size(1)
        self.reader = FactReader(size, backbone.state_size, config.width, config.dropout)
        self.editor = Editor(size)


class PretrainedModel(TorchModel, ReadingModel):
    config: PretrainedConfig
    network: Refinement

    def __init__(self, config: PretrainedConfig, backbone: Backbone) -> None:
        super().__init__(config, backbone)
        self.backbone = backbone
        self.network = Refinement(config, backbone)

    @property
    def caches_states(self) -> bool:
        return not self.network.training

    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        examples = self.examples(inputs)
        return self.edited_logits(examples, self.decisions(examples))

    def edited_logits(
        self, examples: Sequence[MatchedInput], decisions: Sequence[Iterable[Decision]]
    ) -> Tensor:
        """As `logits`, for decisions that are already made."""
        edited = [
            edited_input(example, own, self.subwords, self.config.task)
            for example, own in zip(examples, decisions, strict=True)
        ]
        logits = in_batches(self._run, edited, on_cpu=self.device.type == "cpu")
        return pad_sequence(logits, batch_first=True, padding_value=-torch.inf)

    def _readout(self, arrays: ReaderInput) -> Readout:
        return self.network.reader.readout(FactBatch.of(arrays, self.backbone.table))

    def _run(self, batch: list[EditedInput]) -> list[Tensor]:
        backbone = self.backbone
        embeddings, mask = backbone.embedded([own.ids for own in batch])
        if slots := [slot for own in batch for slot in own.slots.values()]:
            places = [(row, place) for row, own in enumerate(batch) for place in own.slots]
            rows, columns = torch.tensor(places, device=self.device).T
            edited = self.network.editor(backbone.table, edits_for(slots))
            embeddings = embeddings.index_put((rows, columns), edited)
        logits = backbone.whole(embeddings, mask, backbone.padded([own.types for own in batch]))
        return list(map(self._task_logits, logits.float(), batch))
