"""A transformer with int8 weights in ONNX Runtime. Each part loads when it is first needed."""

import hashlib
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from factwise.artifacts.cache import open_cached
from factwise.artifacts.checkpoint import Checkpoint
from factwise.errors import FactwiseError
from factwise.files.places import cache_folder
from factwise.runtime.arrays import Floats
from factwise.runtime.batching import in_batches
from factwise.runtime.graphs import vocabulary
from factwise.runtime.graphs.families import Architecture, Family, architecture_of
from factwise.runtime.graphs.layout import layout_of
from factwise.runtime.model import Logits
from factwise.runtime.session import Session
from factwise.runtime.subwords import Joined, Subwords
from factwise.runtime.transformer import Head

if TYPE_CHECKING:
    from factwise.runtime.graphs.encoder import Encoder

# Raise it when graphs change, so that older ones are not used.
_VERSION = 5
_GRAPH, _ARCHITECTURE, _SAMPLE = "graph.onnx", "architecture.json", "sample.npy"


class UnknownFamilyError(FactwiseError):
    """The graph cannot be written from the weights alone."""


class Backbone(ABC):
    """A `Transformer` that can also start from embeddings, or stop halfway."""

    table: NDArray[np.float16]  # [vocabulary, embedding size]

    @property
    @abstractmethod
    def subwords(self) -> Subwords: ...

    @abstractmethod
    def whole(self, embeddings: Sequence[Floats], types: Sequence[Sequence[int]]) -> list[Logits]:
        """For one batch of texts, each [subwords, size] and [subwords]."""

    @abstractmethod
    def lower_half(self, embeddings: Sequence[Floats]) -> list[Floats]:
        """For one batch of texts, each [subwords, size] -> [subwords, state size]."""

    def embedded(self, ids: Sequence[int]) -> Floats:
        return self.table.take(ids, axis=0).astype(np.float32)

    def __call__(self, inputs: Sequence[Joined]) -> list[Logits]:
        def run(batch: list[Joined]) -> list[Logits]:
            return self.whole(
                [self.embedded(own.ids) for own in batch], [own.types for own in batch]
            )

        return in_batches(run, inputs)

    def middle_states(self, inputs: Sequence[Joined]) -> list[Floats]:
        """[subwords, state size] for each."""
        return in_batches(
            lambda batch: self.lower_half([self.embedded(j.ids) for j in batch]), inputs
        )


class BuiltBackbone(Backbone):
    def __init__(self, checkpoint: Checkpoint, head: Head, adapter: Path | None) -> None:
        self._checkpoint, self._head, self._adapter = checkpoint, head, adapter
        self._folder = backbone_folder(checkpoint)
        self._variant = hashlib.sha256(adapter.read_bytes()).hexdigest()[:16] if adapter else "own"
        self._shape, self.table = open_cached(
            self._folder / "vocabulary", self._write_vocabulary, _read_vocabulary
        )

    @cached_property
    def subwords(self) -> Subwords:
        folder = self._folder / "vocabulary"
        return open_cached(folder, self._write_vocabulary, vocabulary.load_subwords)

    def whole(self, embeddings: Sequence[Floats], types: Sequence[Sequence[int]]) -> list[Logits]:
        layout = layout_of(list(map(len, embeddings)), self._shape)
        flat_types = np.fromiter(chain.from_iterable(types), np.int64)
        states = self._lower(tokens=np.concatenate(embeddings), types=flat_types, **layout)
        logits = self._upper(tokens=states, **layout)
        return np.split(logits, layout["firsts"][1:]) if self._head == "qa" else list(logits)

    def lower_half(self, embeddings: Sequence[Floats]) -> list[Floats]:
        layout = layout_of(list(map(len, embeddings)), self._shape)
        tokens = np.concatenate(embeddings)
        states = self._lower(tokens=tokens, types=np.zeros(len(tokens), np.int64), **layout)
        return np.split(states, layout["firsts"][1:])

    @cached_property
    def _lower(self) -> Session:
        def write(folder: Path) -> None:
            from factwise.runtime.graphs.sample import sample_input

            ids, types, _ = sample_input(self.subwords)
            np.save(folder / _SAMPLE, self._encoder(folder).write_lower(self.embedded(ids), types))

        return open_cached(self._part("lower"), write, _session)

    @cached_property
    def _upper(self) -> Session:
        """It runs after the lower half, and goes on with the sample that is stored there."""

        def write(folder: Path) -> None:
            self._encoder(folder).write_upper(np.load(self._part("lower") / _SAMPLE), self._head)

        return open_cached(self._part(f"upper-{self._head}"), write, _session)

    def _part(self, name: str) -> Path:
        return self._folder / f"{name}-{self._variant}"

    def _encoder(self, folder: Path) -> "Encoder":
        from factwise.runtime.graphs.encoder import Encoder

        return Encoder(folder / _GRAPH, self._checkpoint, self._shape, self._adapter)

    def _write_vocabulary(self, folder: Path) -> None:
        checkpoint = self._checkpoint
        shape = architecture_of(checkpoint)
        if not shape or not vocabulary.save_published_subwords(checkpoint, shape.longest, folder):
            raise UnknownFamilyError(f"{checkpoint.name} is no usual BERT, RoBERTa or DeBERTa")
        announce(checkpoint.name)
        assert checkpoint.weights is not None
        name, weights = f"{shape.family.embeddings}.word_embeddings.weight", checkpoint.weights
        vocabulary.save_table(weights.rows(name), weights.shapes[name], folder)
        (folder / _ARCHITECTURE).write_text(json.dumps(asdict(shape)))


def backbone_folder(checkpoint: Checkpoint) -> Path:
    return cache_folder() / "backbones" / f"{checkpoint.key}-{_VERSION}"


def announce(name: str) -> None:
    message = "preparing %s for fast prediction; this is done once"
    logging.getLogger("factwise").info(message, name)


def _session(folder: Path) -> Session:
    return Session(folder / _GRAPH)


def _read_vocabulary(folder: Path) -> tuple[Architecture, NDArray[np.float16]]:
    fields = json.loads((folder / _ARCHITECTURE).read_text())
    return Architecture(Family(**fields.pop("family")), **fields), vocabulary.load_table(folder)
