"""The processes that `torchrun` started, or else this one alone."""

import os
from collections.abc import Iterable
from typing import TypeVar

import torch
from torch import nn

from factwise.nn.model import choose_device

Value = TypeVar("Value")


class ProcessGroup:
    def __init__(self, device: str | None) -> None:
        self.device, self.rank, self.size = choose_device(device), 0, 1
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            from accelerate import PartialState

            state = PartialState(cpu=self.device.type == "cpu")
            self.rank, self.size = state.process_index, state.num_processes
            self.device = self.device if self.device.type == "cpu" else state.device

    @property
    def leads(self) -> bool:
        """Whether this is the one process that writes and prints."""
        return self.rank == 0

    def gather(self, values: list[Value]) -> list[Value]:
        """Every process's values, in the order of their ranks."""
        if self.size == 1:
            return values
        from accelerate.utils import gather_object

        return list(gather_object(values))

    def sum_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """A step may leave weights unused, as when no example has a fact; they count as zero."""
        parameters = list(parameters)
        for parameter in parameters:
            if parameter.grad is None:
                parameter.grad = torch.zeros_like(parameter)
        if self.size > 1:
            from accelerate.utils import reduce

            gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
            total = reduce(torch.cat([gradient.flatten() for gradient in gradients]), "sum")
            for gradient, part in zip(
                gradients, total.split([g.numel() for g in gradients]), strict=True
            ):
                gradient.copy_(part.view_as(gradient))
