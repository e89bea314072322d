"""A transformer of a family whose graph is not built here. Torch exports it, once."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from factwise.artifacts.cache import open_cached
from factwise.artifacts.checkpoint import Checkpoint
from factwise.runtime.arrays import Floats
from factwise.runtime.graphs import vocabulary
from factwise.runtime.graphs.backbone import Backbone, backbone_folder
from factwise.runtime.model import Logits
from factwise.runtime.session import Session
from factwise.runtime.subwords import Subwords
from factwise.types import Task

INPUTS = ("embeddings", "mask", "types")


class ExportedBackbone(Backbone):
    def __init__(self, checkpoint: Checkpoint, task: Task, export: Callable[[Path], None]) -> None:
        self._task = task
        open_cached(backbone_folder(checkpoint) / f"exported-{task}", export, self._open)

    @property
    def subwords(self) -> Subwords:
        return self._subwords

    def whole(self, embeddings: Sequence[Floats], types: Sequence[Sequence[int]]) -> list[Logits]:
        logits = _run(self._whole, embeddings, types)
        return list(logits) if self._task == "nli" else _unpadded(logits, embeddings)

    def lower_half(self, embeddings: Sequence[Floats]) -> list[Floats]:
        return _unpadded(_run(self._lower_half, embeddings, ()), embeddings)

    def _open(self, folder: Path) -> None:
        self.table, self._subwords = vocabulary.load_table(folder), vocabulary.load_subwords(folder)
        self._whole, self._lower_half = (
            Session(folder / f"{part}.onnx", optimise=True) for part in ("whole", "lower_half")
        )


def _run(session: Session, embeddings: Sequence[Floats], types: Sequence[Sequence[int]]) -> Floats:
    lengths = np.array(list(map(len, embeddings)))
    real = np.arange(lengths.max()) < lengths[:, None]  # [texts, longest]
    padded = np.zeros((*real.shape, embeddings[0].shape[1]), np.float32)
    padded_types = np.zeros(real.shape, np.int64)
    padded[real], padded_types[real] = np.concatenate(embeddings), np.concatenate(types or [[0]])
    return session(embeddings=padded, mask=real.astype(np.int64), types=padded_types)


def _unpadded(padded: Floats, texts: Sequence[Floats]) -> list[Floats]:
    return [row[: len(text)] for row, text in zip(padded, texts, strict=True)]
