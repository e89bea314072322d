"""Updates the input embeddings of the subwords that facts are about, and no others."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwise.runtime.refinement.edits import EDIT_FEATURES, EDITOR_GAIN, Edits


class Editor(nn.Module):
    """Scales and moves each slot's embedding by what the fact does there. It starts as neither."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.change = nn.Linear(EDIT_FEATURES, 1 + size, bias=False)
        nn.init.zeros_(self.change.weight)

    def forward(self, table: Tensor, edits: Edits) -> Tensor:
        """[vocabulary, size] -> [slots, size]."""
        sources, offsets, features = (torch.as_tensor(own, device=table.device) for own in edits)
        meaning = functional.embedding_bag(sources, table, offsets, mode="mean")
        change: Tensor = self.change(features).float() * EDITOR_GAIN
        return meaning * change[:, :1].exp() + meaning.std(dim=1, keepdim=True) * change[:, 1:]
