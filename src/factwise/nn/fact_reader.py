"""Reads texts and facts, and decides which words the facts are about and what they say of them."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwise.nn.bilstm import BiLSTM
from factwise.nn.refiner import Refiner
from factwise.nn.texts import Texts, length_mask

WORD_FEATURES = 15
MATCH_FEATURES = 8
SHIFTS = 3
ROLES = 4
LONGEST_TERM = 12
_FARTHEST = 16


@dataclass(frozen=True)
class FactBatch:
    """Words come in the order: all first texts, all second texts, all facts.

    A match is a word of a text and a word of one of its facts that have the same lemma.
    """

    embeddings: Tensor  # [words, embedding size]
    states: Tensor  # [fact words, state size]
    features: Tensor  # [words, WORD_FEATURES]
    lemmas: Tensor  # [words]
    lengths: tuple[Tensor, Tensor, Tensor]  # [examples], [examples], [facts]
    fact_words: Tensor  # [examples], the words in all of an example's facts
    match_words: Tensor  # [matches], among words
    match_places: Tensor  # [matches], among fact words
    match_features: Tensor  # [matches, MATCH_FEATURES]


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
        self.pointer_distances = nn.Linear(width, 2 * (2 * _FARTHEST + 2))
        # These only teach: a match's role and negations, and each fact word's role or lack of one.
        self.role = nn.Linear(width, ROLES)
        self.negations = nn.Linear(width, 2)
        self.fact_role = nn.Linear(2 * width, ROLES + 2)

    def forward(self, batch: FactBatch) -> Read:
        text_words = len(batch.embeddings) - len(batch.states)
        table = self.embeddings(self._normalised(batch.embeddings)) * 0.5 + self.features(
            batch.features
        )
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
        logits: Tensor = products.view(*mask.shape, 2, -1).sum(dim=3) * 0.25

        fact = torch.repeat_interleave(batch.lengths[2])
        distances = (candidates - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST + 1
        distances = distances * (fact[candidates] == fact[places, None])  # 0 for another fact
        by_distance = self.pointer_distances(matches).view(len(chosen), -1, 2)
        logits = logits + by_distance.gather(1, distances[:, :, None].expand(-1, -1, 2))
        return candidates, logits.float().masked_fill(~mask[:, :, None], -torch.inf)

    def decide(self, batch: FactBatch) -> Tensor:
        """[changed words, 4]: the match, its shift, and the other term's first and last word."""
        read: Read = self(batch)
        best = read.scores.new_zeros(len(batch.embeddings))
        best = best.scatter_reduce(0, batch.match_words, read.scores, "amax")
        chosen = (read.scores >= best[batch.match_words]).nonzero().squeeze(1)
        if not len(chosen):
            return chosen.view(0, 4)
        candidates, logits = self.point(batch, read, chosen)
        fact = torch.repeat_interleave(batch.lengths[2])[candidates]  # [chosen, most]
        margin = (0, LONGEST_TERM - 1)
        lasts = functional.pad(logits[:, :, 1], margin, value=-torch.inf).unfold(1, LONGEST_TERM, 1)
        inside = functional.pad(fact, margin).unfold(1, LONGEST_TERM, 1) == fact[:, :, None]
        spans = (logits[:, :, :1] + lasts).masked_fill(~inside, -torch.inf)
        span = spans.flatten(1).argmax(dim=1)
        first = candidates[:, 0] + span // LONGEST_TERM
        shifts = self.shift(read.matches[chosen]).argmax(dim=1)
        return torch.stack([chosen, shifts, first, first + span % LONGEST_TERM], dim=1)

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
