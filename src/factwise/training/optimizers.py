"""Optimizers, and the rate at each step."""

import torch
from torch import nn
from torch.optim import Optimizer

from factwise.training.config import TrainingConfig
from factwise.training.muon import Muon

MAX_GRADIENT_NORM = 5.0
_WARM_UP_STEPS = 100
_NARROWEST_FOR_MUON = 32


def make_optimizers(network: nn.Module, config: TrainingConfig) -> list[Optimizer]:
    uses_muon = config.optimizer == "muon"
    matrices: list[nn.Parameter] = []
    rest: list[nn.Parameter] = []
    for parameter in network.parameters():
        is_matrix = parameter.ndim == 2 and min(parameter.shape) >= _NARROWEST_FOR_MUON
        (matrices if uses_muon and is_matrix else rest).append(parameter)
    rate, decay = config.learning_rate, config.weight_decay
    optimizers: list[Optimizer] = [
        torch.optim.AdamW(rest, rate, weight_decay=0 if matrices else decay, fused=True)
    ]
    if matrices:
        optimizers.append(Muon(matrices, rate, decay))
    return optimizers


def learning_rate(config: TrainingConfig, step: int, steps: int, halvings: int) -> float:
    if config.schedule == "halve":
        return config.learning_rate * 0.5**halvings
    warm_up = min(_WARM_UP_STEPS, steps // 10) + 1
    return config.learning_rate * min((step + 1) / warm_up, 1 - step / steps)
