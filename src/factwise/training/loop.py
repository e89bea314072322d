"""The training loop, the same for every task and kind of model."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from factwise.errors import FactwiseError
from factwise.nn.model import TorchModel
from factwise.training.batches import Batches, parts_of_batch
from factwise.training.checkpoints import (
    Progress,
    checkpoint_path,
    load_checkpoint,
    save_checkpoint,
)
from factwise.training.config import TrainingConfig
from factwise.training.dataset import Dataset
from factwise.training.distributed import ProcessGroup
from factwise.training.optimizers import MAX_GRADIENT_NORM, learning_rate, make_optimizers

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_PAPERS_BATCH_SIZE = {"nli": 64, "qa": 16}
_PAPERS_CHECK_EVERY = {"nli": 2_000, "qa": 1_000}
# The paper halves the rate at checks this far apart; more often would stop a small run short.
_FEWEST_STEPS_BETWEEN_HALVINGS = 1_000


@dataclass(frozen=True)
class Listener:
    """`advance` gets the steps done and the steps in all."""

    say: Callable[[str], None] = lambda message: None
    advance: Callable[[int, int], None] = lambda step, steps: None


class Trainer:
    """`score` measures the model as it stands, or gives `None` if there is nothing to check on."""

    def __init__(
        self,
        config: TrainingConfig,
        model: TorchModel,
        dataset: Dataset,
        score: Callable[[], float | None],
        group: ProcessGroup,
    ) -> None:
        self._config, self._model, self._dataset, self._score, self._group = (
            config,
            model,
            dataset,
            score,
            group,
        )
        task = model.config.task
        self._batches = Batches(dataset, config.batch_size or _PAPERS_BATCH_SIZE[task], config.seed)
        self._check_every = config.check_every or min(
            _PAPERS_CHECK_EVERY[task], self._batches.per_epoch
        )
        self._optimizers = make_optimizers(model.network, config)
        self._best: dict[str, Tensor] = {}
        self.steps = math.ceil(config.epochs * self._batches.per_epoch)
        self.progress = Progress()
        self.checkpoint = checkpoint_path(config)

    def run(self, listener: Listener) -> None:
        """Train, from the checkpoint if there is one, and leave the best weights in the model."""
        network = self._model.network
        if self.checkpoint.exists():
            self._best, self.progress = load_checkpoint(self.checkpoint, network, self._optimizers)
            listener.say(f"resuming at step {self.progress.step:,} of {self.steps:,}")
        progress, saved_at = self.progress, time.monotonic()
        losses = []
        while progress.step < self.steps:
            losses.append(self.step())
            listener.advance(progress.step, self.steps)
            checks = progress.step % self._check_every == 0 or progress.step == self.steps
            if checks or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                # Losses stay on the device until here, so that no step waits for one.
                loss = float(torch.stack(losses).mean()) * self._group.size
                if not math.isfinite(loss):
                    raise FactwiseError("the loss is no longer finite; lower learning_rate")
                if checks:
                    listener.say(f"step {progress.step:,}: loss {loss:.3f}{self._check()}")
                    losses = []
                progress.seconds += time.monotonic() - saved_at
                saved_at = time.monotonic()
                if self._group.leads:
                    save_checkpoint(
                        self.checkpoint, network, self._optimizers, self._best, progress
                    )
        if self._best:
            network.load_state_dict(self._best)
        network.eval()

    def step(self) -> Tensor:
        """One update on the next global batch. Return this process's part of the loss."""
        network, group, step = self._model.network, self._group, self.progress.step
        network.train()
        network.zero_grad()
        torch.manual_seed(Random(f"{self._config.seed} {step} {group.rank}").getrandbits(63))
        indices = self._batches.indices(step)
        loss = torch.zeros((), device=group.device)
        instances = [
            self._batches.instance(step, index) for index in indices[group.rank :: group.size]
        ]
        for part in parts_of_batch(instances):
            with torch.autocast(group.device.type, torch.bfloat16, enabled=self._mixes_precision()):
                own = self._dataset.loss(self._model, part) * len(part) / len(indices)
            if own.requires_grad:
                torch.autograd.backward(own)
            loss += own.detach()
        group.sum_gradients(network.parameters())
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        rate = learning_rate(self._config, step, self.steps, self.progress.halvings)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
        self.progress.step += 1
        return loss

    def _check(self) -> str:
        self._model.network.eval()
        if (score := self._score()) is None:
            return ""
        progress = self.progress
        if progress.checks and score < progress.checks[-1][1]:
            progress.halvings = min(
                progress.halvings + 1, progress.step // _FEWEST_STEPS_BETWEEN_HALVINGS
            )
        if all(score >= earlier for _, earlier in progress.checks):
            self._best = {
                name: value.clone() for name, value in self._model.network.state_dict().items()
            }
        progress.checks.append((progress.step, score))
        return f", dev {score:.2f}"

    def _mixes_precision(self) -> bool:
        if self._group.device.type == "cuda":
            return self._config.precision != "float32" and torch.cuda.is_bf16_supported()
        # Without these instructions, bfloat16 is many times slower than float32.
        return self._config.precision == "mixed" and bool(
            torch.cpu.get_capabilities().get("avx512_bf16")
        )
