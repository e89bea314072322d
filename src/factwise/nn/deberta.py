"""DeBERTa's relative attention, without the work that a frozen model repeats on every call."""

from typing import Any

import torch
from torch import Tensor, nn


class PositionScores(nn.Module):
    """Stands in for a layer's `disentangled_attention_bias`, and gives the same scores.

    The original projects all 512 relative positions anew for each batch, and scores every token
    against all of them. Here they are projected once, and a short text meets only those in reach.
    """

    keys: Tensor
    queries: Tensor

    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        self.heads: int = attention.num_attention_heads
        self.reach: int = attention.pos_ebd_size
        scale = (3 * attention.attention_head_size) ** -0.5
        for name, projection in (("keys", attention.key_proj), ("queries", attention.query_proj)):
            projected = projection(positions[: 2 * self.reach]) * scale  # [positions, hidden]
            by_head = projected.view(len(projected), self.heads, -1).permute(1, 2, 0)
            self.register_buffer(name, by_head.contiguous())  # [heads, head size, positions]

    def forward(self, query: Tensor, key: Tensor, distances: Tensor, *_: object) -> Tensor:
        """Two [texts * heads, length, head size] and [1, length, length] -> their scores."""
        # Distances are antisymmetric, so one index serves both terms, transposed for the second.
        index = (distances[0] + self.reach).clamp(0, 2 * self.reach - 1)
        low, high = index.min(), index.max() + 1
        index = index - low
        content = self._scores(query, self.keys[:, :, low:high], index)
        position = self._scores(key, self.queries[:, :, low:high], index.T)
        return content + position.transpose(1, 2)

    def _scores(self, tokens: Tensor, positions: Tensor, index: Tensor) -> Tensor:
        length = tokens.size(1)
        scores = tokens.view(-1, self.heads, length, tokens.size(2)) @ positions
        scores = scores.view(tokens.size(0), length, -1)  # [texts * heads, length, positions]
        return scores.gather(2, index.expand(tokens.size(0), length, length))


def fix_positions(model: Any) -> None:
    """Speed up a frozen DeBERTa v2 or v3 of the usual layout. Leave any other model as it is."""
    config = model.config
    if config.model_type != "deberta-v2" or not config.relative_attention:
        return
    if not getattr(config, "share_att_key", False) or set(config.pos_att_type) != {"c2p", "p2c"}:
        return
    encoder = model.base_model.encoder
    with torch.no_grad():
        for layer in encoder.layer:
            attention = layer.attention.self
            attention.position_scores = PositionScores(attention, encoder.get_rel_embedding())
            attention.disentangled_attention_bias = attention.position_scores.forward
