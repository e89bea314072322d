"""Updates the input embeddings of the subwords that facts are about, and no others."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn import functional

from factwise.nn.fact_reader import SHIFTS

SLOT_FEATURES = 4
_SIDES = 2
# Adam moves a weight by about its rate a step, and these must travel as far as an embedding.
_GAIN = 3.0


@dataclass(frozen=True)
class Edits:
    """A slot is a subword's place in a batch. Each takes the mean of a few embeddings."""

    slots: Tensor  # [slots], among texts * length
    sources: Tensor  # [sources], rows of the embedding table, slot after slot
    offsets: Tensor  # [slots], where each one's sources begin
    kinds: Tensor  # [slots], side * SHIFTS + shift
    features: Tensor  # [slots, SLOT_FEATURES]


class Editor(nn.Module):
    """Scales and moves each slot's embedding by what the fact does there. It starts as neither."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.change = nn.Linear(_SIDES * SHIFTS * SLOT_FEATURES, 1 + size, bias=False)
        nn.init.zeros_(self.change.weight)

    def forward(self, embeddings: Tensor, table: Tensor, edits: Edits) -> Tensor:
        """[texts, length, size], and [vocabulary, size] -> [texts, length, size]."""
        meaning = functional.embedding_bag(edits.sources, table, edits.offsets, mode="mean")
        kinds = functional.one_hot(edits.kinds, _SIDES * SHIFTS)
        change = (
            self.change((kinds[:, :, None] * edits.features[:, None]).flatten(1)).float() * _GAIN
        )
        spread = meaning.std(dim=1, keepdim=True)
        edited = meaning * change[:, :1].exp() + spread * change[:, 1:]
        return embeddings.flatten(0, 1).index_copy(0, edits.slots, edited).view_as(embeddings)
