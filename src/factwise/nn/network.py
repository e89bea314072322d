"""The paper's whole network: embed, refine by reading, then run a task model."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwise.artifacts.config import NetworkConfig, Step
from factwise.nn.embedder import Embedder
from factwise.nn.entailment import ESIM, ConditionalBiLSTM
from factwise.nn.refiner import Refiner
from factwise.nn.spans import SpanScorer
from factwise.nn.texts import Texts, length_mask
from factwise.runtime.arrays import FlatTexts
from factwise.runtime.lite.encoding import Encoded


@dataclass(frozen=True)
class Batch:
    """Examples as tensors. A form is a spelling; a word is one form within one example."""

    vectors: Tensor  # [forms, vector_size]
    characters: Tensor  # [forms, longest]
    forms: Tensor  # [words]
    lemmas: Tensor  # [words]
    texts: dict[Step, Texts]
    capitals: Tensor  # [tokens of all first texts, then of all second texts]

    @classmethod
    def of(cls, encoded: Encoded, device: torch.device) -> "Batch":
        def tensor(array: object) -> Tensor:
            return torch.tensor(array, device=device)

        def padded(texts: FlatTexts) -> Texts:
            words, lengths = map(tensor, texts)
            mask = length_mask(lengths, int(texts.lengths.max(initial=0)))
            return Texts(words.new_zeros(mask.shape).masked_scatter(mask, words), lengths)

        return cls(
            tensor(encoded.vectors),
            tensor(encoded.characters).long(),
            tensor(encoded.forms),
            tensor(encoded.lemmas),
            {step: padded(texts) for step, texts in encoded.texts.items()},
            tensor(encoded.capitals),
        )


class Network(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.embedder = Embedder(config.vector_size, config.width)
        self.refiner = (
            Refiner(config.width, len(config.steps), update_unread=config.update_unread)
            if config.steps
            else None
        )
        self.inner_dropout = nn.Dropout(config.inner_dropout)
        input_size = config.width + config.lemma_feature + config.case_feature
        self.task_model: nn.Module
        if config.task_model == "spans":
            self.task_model = SpanScorer(
                input_size, config.width, config.inner_dropout, config.layers
            )
        else:
            kind = ESIM if config.task_model == "esim" else ConditionalBiLSTM
            self.task_model = kind(input_size, config.width, config.inner_dropout)

    def forward(self, batch: Batch) -> Tensor:
        """[examples, 3] for entailment, and [examples, longest, 2] for spans."""
        forms = self.embedder(self.inner_dropout(batch.vectors), batch.characters)
        # Appendix A.3: one dropout mask for all the words of a batch.
        forms = forms * functional.dropout(
            torch.ones_like(forms[:1]), self.config.dropout, self.training
        )
        table = forms.index_select(0, batch.forms)  # [words, width]
        if self.refiner is not None:
            table = self.refiner(table, batch.lemmas, [batch.texts[s] for s in self.config.steps])

        first, second = batch.texts["first"], batch.texts["second"]
        first_words, second_words = first.flat(), second.flat()
        words = torch.cat([first_words, second_words])
        parts = [self.inner_dropout(table.index_select(0, words))]
        if self.config.lemma_feature:
            parts.append(torch.isin(batch.lemmas[words], batch.lemmas[second_words])[:, None])
        if self.config.case_feature:
            parts.append(batch.capitals[:, None])
        tokens = torch.cat(parts, dim=1)
        split = len(first_words)
        logits: Tensor = self.task_model(
            tokens[:split], first.lengths, tokens[split:], second.lengths
        )
        return logits.float()
