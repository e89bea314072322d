"""The gated sum of Eq. 1 and of Eqs. 4 and 5."""

import torch
from torch import Tensor, nn


class Gate(nn.Linear):
    """Mixes two vectors. Its bias starts at 1, which favours the first."""

    def __init__(self, width: int) -> None:
        super().__init__(2 * width, width)
        nn.init.ones_(self.bias)

    def mix(self, kept: Tensor, new: Tensor) -> Tensor:
        """[words, width] twice -> [words, width]."""
        keep = torch.sigmoid(self(torch.cat([kept, new], dim=1)))
        return keep * kept + (1 - keep) * new
