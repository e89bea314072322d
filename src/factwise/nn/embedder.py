"""Eq. 1: a word's embedding before anything is read."""

from torch import Tensor, nn
from torch.nn import functional

from factwise.nn.gate import Gate
from factwise.nn.texts import rectified_max
from factwise.runtime.lite.encoding import ALPHABET_SIZE, FILTER_WIDTH

_CHARACTER_SIZE = 16
_VECTOR_GAIN = 3.0  # GloVe's values are about a third of unit size.


class Embedder(nn.Module):
    """Gates fixed word vectors with a character convolution, or uses that alone without them."""

    def __init__(self, vector_size: int, width: int) -> None:
        super().__init__()
        self.characters = nn.Embedding(ALPHABET_SIZE, _CHARACTER_SIZE, padding_idx=0)
        self.filters = nn.Linear(FILTER_WIDTH * _CHARACTER_SIZE, width)
        self.projection = nn.Linear(vector_size, width) if vector_size else None
        self.gate = Gate(width) if vector_size else None
        if self.projection is not None:
            nn.init.normal_(self.projection.weight, std=_VECTOR_GAIN / vector_size**0.5)

    def forward(self, vectors: Tensor, characters: Tensor) -> Tensor:
        """[forms, vector_size] and [forms, longest], padded with 0 -> [forms, width]."""
        margin = FILTER_WIDTH // 2
        windows = functional.pad(characters, (margin, margin)).unfold(1, FILTER_WIDTH, 1)
        # One window for each real character, so that padding cannot win the maximum.
        form, position = characters.nonzero(as_tuple=True)
        filtered = self.filters(self.characters(windows[form, position]).flatten(1))
        spelling = rectified_max(filtered, form, len(characters))
        if self.projection is None or self.gate is None:
            return spelling
        return self.gate.mix(self.projection(vectors).relu(), spelling)
