"""Reads texts and facts, and decides which words the facts are about and what they say of them."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwise.nn.bilstm import BiLSTM
from factwise.nn.refiner import Refiner
from factwise.nn.texts import Texts, length_mask
from factwise.runtime.refinement.decisions import FARTHEST, POINTER_SCALE, ROLES, SHIFTS, Readout
from factwise.runtime.refinement.features import (
    EMBEDDING_SCALE,
    MATCH_FEATURES,
    WORD_FEATURES,
    ReaderInput,
)


@dataclass(frozen=True)
class FactBatch:
    """A `ReaderInput` as tensors, with the mean of each word's embeddings."""

    embeddings: Tensor  # [words, embedding size]
    states: Tensor  # [fact words, state size]
    features: Tensor  # [words, WORD_FEATURES]
    lemmas: Tensor  # [words]
    lengths: tuple[Tensor, Tensor, Tensor]  # [examples], [examples], [facts]
    fact_words: Tensor  # [examples], the words in all of an example's facts
    match_words: Tensor  # [matches], among words
    match_places: Tensor  # [matches], among fact words
    match_features: Tensor  # [matches, MATCH_FEATURES]

    @classmethod
    def of(cls, arrays: ReaderInput, table: Tensor) -> "FactBatch":
        def tensor(array: object) -> Tensor:
            return torch.as_tensor(array, device=table.device)

        first, second, facts = map(tensor, arrays.lengths)
        return cls(
            functional.embedding_bag(tensor(arrays.subwords), table, tensor(arrays.offsets)),
            tensor(arrays.states),
            tensor(arrays.features),
            tensor(arrays.lemmas),
            (first, second, facts),
            tensor(arrays.fact_words),
            tensor(arrays.match_words),
            tensor(arrays.match_places),
            tensor(arrays.match_features),
        )


class Read(NamedTuple):
    facts: Tensor  # [fact words, 2 * width]
    matches: Tensor  # [matches, width]
    scores: Tensor  # [matches], the logit that this match counts, against 0 for none of a word's


class FactReader(nn.Module):
    """The paper's three reading steps, then a second pass over the facts, which follows chains."""

    def __init__(self, embedding_size: int, state_size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.embeddings = nn.Linear(embedding_size, width)
        self.states = nn.Linear(state_size, width, bias=False)
        self.features = nn.Linear(WORD_FEATURES, width, bias=False)
        nn.init.normal_(self.features.weight, std=0.5)
        self.refiner = Refiner(width, 3, update_unread=False)
        self.rereader = BiLSTM(2 * width, width)
        self.match_features = nn.Linear(MATCH_FEATURES, width, bias=False)
        self.match = nn.Sequential(
            nn.Linear(4 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, width), nn.GELU()
        )
        self.score = nn.Linear(width, 1)
        self.shift = nn.Linear(width, SHIFTS)
        self.pointer_queries = nn.Linear(width, width)
        self.pointer_keys = nn.Linear(2 * width, width)
        self.pointer_distances = nn.Linear(width, 2 * (2 * FARTHEST + 2))
        self.role = nn.Linear(width, ROLES)
        # These only teach: a match's negations, and each fact word's role or lack of one.
        self.negations = nn.Linear(width, 2)
        self.fact_role = nn.Linear(2 * width, ROLES + 2)

    def forward(self, batch: FactBatch) -> Read:
        text_words = len(batch.embeddings) - len(batch.states)
        table = self.embeddings(self._normalised(batch.embeddings)) * EMBEDDING_SCALE
        table = table + self.features(batch.features)
        states = self.states(self._normalised(batch.states))
        table = table + functional.pad(states, (0, 0, text_words, 0))  # [words, width]
        refined = self.refiner(table, batch.lemmas, _steps(batch.lengths))
        both = torch.cat([table, refined], dim=1)[text_words:]
        facts = self.dropout(self.rereader(both, batch.lengths[2]))
        parts = [
            refined.index_select(0, batch.match_words),
            facts.index_select(0, batch.match_places),
            self.match_features(batch.match_features),
        ]
        matches = self.match(torch.cat(parts, dim=1))
        return Read(facts, matches, self.score(matches).squeeze(1).float())

    def point(self, batch: FactBatch, read: Read, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """Attention over an example's facts, to the term that each chosen match is set against.

        Returns the candidates, [chosen, most] among fact words, and their logits as the term's
        first and last word, [chosen, most, 2].
        """
        places, matches = batch.match_places[chosen], read.matches[chosen]
        example = torch.repeat_interleave(batch.fact_words)[places]  # [chosen]
        mask = length_mask(batch.fact_words[example])  # [chosen, most]
        offsets = (batch.fact_words.cumsum(0) - batch.fact_words)[example, None]
        candidates = (offsets + torch.arange(mask.size(1), device=mask.device)) * mask
        keys: Tensor = self.pointer_keys(read.facts)[candidates]  # [chosen, most, width]
        products = keys * self.pointer_queries(matches)[:, None]
        logits: Tensor = products.view(*mask.shape, 2, -1).sum(dim=3) * POINTER_SCALE

        fact = torch.repeat_interleave(batch.lengths[2])
        distances = (candidates - places[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST + 1
        distances = distances * (fact[candidates] == fact[places, None])  # 0 for another fact
        by_distance = self.pointer_distances(matches).view(len(chosen), -1, 2)
        logits = logits + by_distance.gather(1, distances[:, :, None].expand(-1, -1, 2))
        return candidates, logits.float().masked_fill(~mask[:, :, None], -torch.inf)

    @torch.no_grad()
    def readout(self, batch: FactBatch) -> Readout:
        read: Read = self(batch)
        heads = (self.shift, self.role, self.pointer_queries, self.pointer_distances)
        parts = read.scores, *(head(read.matches) for head in heads), self.pointer_keys(read.facts)
        return Readout(*(part.float().cpu().numpy() for part in parts))

    def _normalised(self, vectors: Tensor) -> Tensor:
        normalised: Tensor = self.dropout(functional.layer_norm(vectors, vectors.shape[1:]))
        return normalised


def _steps(lengths: tuple[Tensor, ...]) -> list[Texts]:
    """Each word has a row of its own in the table, in order."""
    starts = torch.cat(lengths).cumsum(0) - torch.cat(lengths)
    steps = []
    for own, start in zip(lengths, starts.split([len(own) for own in lengths]), strict=True):  # type: ignore[no-untyped-call]
        mask = length_mask(own)
        rows = start[:, None] + torch.arange(mask.size(1), device=own.device)
        steps.append(Texts(rows * mask, own))
    return steps
