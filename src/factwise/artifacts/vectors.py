"""A table of fixed word vectors, quantised to 8 or 4 bits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from factwise.files.places import SHIPPED

VECTORS_FILE = "vectors.safetensors"


Floats = NDArray[np.float32]

# With 16 levels, clipping the rare values past 2.5 deviations loses less than wider steps would.
_FOUR_BIT_STEP = 0.335


@dataclass(frozen=True, eq=False)
class VectorTable:
    """vector = centre + spread * scale of the word * (code - middle code)."""

    words: list[str]
    codes: NDArray[np.uint8]  # [words, size], or [words, size / 2] with two codes in a byte
    scales: Floats  # [words]
    centre: Floats  # [size]
    spread: Floats  # [size]

    @classmethod
    def quantise(cls, words: list[str], vectors: Floats, *, bits: int = 8) -> "VectorTable":
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-8
        values = (vectors - centre) / spread
        middle = (2**bits - 1) / 2
        if bits == 4:
            scales = np.sqrt(np.mean(values**2, axis=1)) * _FOUR_BIT_STEP + 1e-8
        else:
            scales = np.abs(values).max(axis=1) / middle + 1e-8
        codes = np.rint(values / scales[:, None] + middle).clip(0, 2 * middle).astype(np.uint8)
        if bits == 4:
            low, high = np.split(codes, 2, axis=1)
            codes = low | high << 4
        return cls(words, codes, scales, centre, spread)

    @classmethod
    def load(cls, path: Path) -> "VectorTable":
        arrays = load_file(path)
        words = arrays.pop("words").tobytes().decode().split("\n")
        return cls(words, **arrays)

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), dtype=np.uint8)
        arrays = {name: getattr(self, name) for name in ("codes", "scales", "centre", "spread")}
        path.write_bytes(save({"words": words, **arrays}))

    @property
    def size(self) -> int:
        return len(self.centre)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def look_up(self, words: Sequence[str]) -> Floats:
        """[words, size], with zeros for a word that the table lacks."""
        rows = np.array([self._rows.get(word, -1) for word in words], dtype=np.int64)
        codes, middle = self.codes[rows], 127.5
        if codes.shape[1] < self.size:
            codes, middle = np.concatenate([codes & 15, codes >> 4], axis=1), 7.5
        vectors: Floats = (codes.astype(np.float32) - middle) * self.scales[rows, None]
        vectors *= self.spread
        vectors += self.centre
        vectors[rows < 0] = 0
        return vectors


def principal_components(vectors: Floats, size: int) -> Floats:
    """PCA: [words, any] -> [words, size], with values as large as the originals.

    The first components are several times larger, and would saturate a new network's LSTMs.
    """
    centred = vectors - vectors.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)  # columns, by rising variance
    reduced: Floats = centred @ directions[:, ::-1][:, :size]
    reduced *= centred.std() / (reduced.std() + 1e-8)
    return reduced


def load_vectors(folder: Path, size: int) -> VectorTable | None:
    if not size:
        return None
    vectors = (
        shipped_vectors() if folder.parent == SHIPPED else VectorTable.load(folder / VECTORS_FILE)
    )
    if vectors.size != size or len(vectors.words) != len(vectors.codes):
        raise ValueError("the vectors do not match the config")
    return vectors


@cache
def shipped_vectors() -> VectorTable:
    """The one table that the shipped models share."""
    return VectorTable.load(SHIPPED / VECTORS_FILE)
