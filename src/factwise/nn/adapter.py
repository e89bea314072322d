"""Low-rank changes to the linear layers of a frozen transformer (Hu et al. 2021)."""

import re
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

_LAYER = re.compile(r"\.layers?\.(\d+)\.")
# Layers below these stay as they are, which spares training their backward pass.
_ADAPTED_LAYERS = 8


class LowRank(nn.Module):
    """Adds `up @ down` to a layer's weight. It starts at zero."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, tokens: Tensor) -> Tensor:
        """[..., inputs] -> [..., outputs]."""
        return tokens @ self.down.T @ self.up.T


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Module, change: LowRank) -> None:
        super().__init__()
        self.frozen, self.change = frozen, change

    def forward(self, tokens: Tensor) -> Tensor:
        output: Tensor = self.frozen(tokens) + self.change(tokens)
        return output


def attach_adapter(
    model: Any, rank: int, frozen_as: Callable[[nn.Linear], nn.Module] = lambda linear: linear
) -> nn.Module:
    """Adapt the model in place, and return the new weights, each under its layer's name.

    `frozen_as` gives what stands in for each linear layer of the transformer's blocks.
    """
    adapter = nn.Module()
    lowest = model.config.num_hidden_layers - _ADAPTED_LAYERS
    for name, linear in list(model.named_modules()):
        if not isinstance(linear, nn.Linear):
            continue
        layer = _LAYER.search(name)
        module = frozen_as(linear) if layer else linear
        if not layer or int(layer[1]) >= lowest:
            change = LowRank(linear.in_features, linear.out_features, rank)
            _place(adapter, name, change.to(linear.weight.device))
            module = _Adapted(module, change)
        model.set_submodule(name, module)
    return adapter


def _place(root: nn.Module, name: str, module: nn.Module) -> None:
    *parents, last = name.split(".")
    for parent in parents:
        if not hasattr(root, parent):
            root.add_module(parent, nn.Module())
        root = root.get_submodule(parent)
    root.add_module(last, module)
