"""The refiner and its backbone, without torch."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from factwise.artifacts.cache import open_cached
from factwise.artifacts.config import PretrainedConfig
from factwise.artifacts.weights import TrainedWeights
from factwise.files.places import cache_folder
from factwise.runtime.arrays import FlatTexts, Floats, run_means
from factwise.runtime.batching import in_batches, like_sizes
from factwise.runtime.graphs import Backbone
from factwise.runtime.graphs.lanes import lanes_of, refiner_layout
from factwise.runtime.model import Logits, ModelInput
from factwise.runtime.refinement.decisions import Readout
from factwise.runtime.refinement.edits import (
    EDIT_FEATURES,
    EDITOR_GAIN,
    EditedInput,
    edited_input,
    edits_for,
)
from factwise.runtime.refinement.features import ReaderInput
from factwise.runtime.refinement.reading import BATCH_TOKENS, ReadingModel
from factwise.runtime.session import Session

# Raise it when the reader's graph changes, so that older ones are not used.
_VERSION = 1
_GRAPH = "graph.onnx"


class RefinedModel(ReadingModel):
    def __init__(
        self, config: PretrainedConfig, backbone: Backbone, weights: TrainedWeights
    ) -> None:
        super().__init__(config, backbone)
        self._backbone, self._weights = backbone, weights
        self._editor, size = weights["editor.change.weight"], backbone.table.shape[1]
        shapes = (self._editor.shape, weights["reader.embeddings.weight"].shape)
        if shapes != ((1 + size, EDIT_FEATURES), (config.width, size)):
            raise ValueError("the weights do not match the config")

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        edited: dict[int, EditedInput] = {}
        for batch in like_sizes(inputs, BATCH_TOKENS):
            examples = self.examples([inputs[index] for index in batch])
            for index, example, own in zip(batch, examples, self.decisions(examples), strict=True):
                edited[index] = edited_input(example, own, self.subwords, self.config.task)
        return in_batches(self._run, [edited[index] for index in range(len(inputs))])

    def _run(self, batch: list[EditedInput]) -> list[Logits]:
        logits = self._backbone.whole(
            list(map(self._embedded, batch)), [own.types for own in batch]
        )
        return list(map(self._task_logits, logits, batch))

    def _embedded(self, edited: EditedInput) -> Floats:
        """[subwords, size], with each slot scaled and moved as `nn.editor.Editor` does it."""
        embeddings = self._backbone.embedded(edited.ids)
        if edited.slots:
            sources, offsets, features = edits_for(list(edited.slots.values()))
            meaning = run_means(self._backbone.table, sources, offsets)
            change = features @ self._editor.T * EDITOR_GAIN  # [slots, 1 + size]
            spread = meaning.std(axis=1, ddof=1, keepdims=True)
            embeddings[list(edited.slots)] = (
                meaning * np.exp(change[:, :1]) + spread * change[:, 1:]
            )
        return embeddings

    def _readout(self, arrays: ReaderInput) -> Readout:
        borders = np.cumsum([own.sum() for own in arrays.lengths[:2]])
        rows = np.split(np.arange(len(arrays.lemmas)), borders)
        steps = list(map(FlatTexts, rows, arrays.lengths))
        inputs = {
            **vars(arrays),
            "embeddings": run_means(self._backbone.table, arrays.subwords, arrays.offsets),
            "fact_rows": rows[2],
            **refiner_layout(arrays.lemmas, steps, update_unread=False),
            **lanes_of("facts", arrays.lengths[2]),
        }
        return Readout(*self._reader.outputs(inputs))

    @cached_property
    def _reader(self) -> Session:
        def make(folder: Path) -> None:
            from factwise.runtime.refinement.graph import reader_graph

            (folder / _GRAPH).write_bytes(reader_graph(self._weights))

        digest = hashlib.sha256()
        for name in sorted(self._weights):
            digest.update(self._weights[name].data)
        folder = cache_folder() / "readers" / f"{digest.hexdigest()[:16]}-{_VERSION}"
        return open_cached(folder, make, lambda folder: Session(folder / _GRAPH, threads=1))
