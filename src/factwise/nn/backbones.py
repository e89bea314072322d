"""The two ways in which a frozen transformer is run. Both start from input embeddings."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn


class Whole(nn.Module):
    """The transformer with its task's head. `label_order` is empty for a model of spans."""

    def __init__(self, model: Any, label_order: Sequence[int], *, takes_types: bool) -> None:
        super().__init__()
        self.model, self.label_order, self.takes_types = model, list(label_order), takes_types

    def forward(self, embeddings: Tensor, mask: Tensor, types: Tensor) -> Tensor:
        """[texts, length, size], and two [texts, length] -> [texts, 3] or [texts, length, 2]."""
        extra = {"token_type_ids": types} if self.takes_types else {}
        output = self.model(inputs_embeds=embeddings, attention_mask=mask, **extra)
        if self.label_order:
            logits: Tensor = output.logits[:, self.label_order]
            return logits
        return torch.stack([output.start_logits, output.end_logits], dim=2)


class LowerHalf(nn.Module):
    """The transformer up to its middle layer, whose states tell relations apart best."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        base, depth = model.base_model, model.config.num_hidden_layers
        self.model = deepcopy(base, {id(weight): weight for weight in base.parameters()})
        for module in list(self.model.modules()):
            if isinstance(module, nn.ModuleList) and len(module) == depth:
                del module[max(1, depth // 2) :]

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        """[texts, length, size] and [texts, length] -> [texts, length, hidden]."""
        states: Tensor = self.model(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state
        return states
