"""The two task models for entailment. Each takes flat tokens and gives three logits a pair."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from factwise.nn.bilstm import BiLSTM
from factwise.nn.texts import length_mask, pad, unpad

CLASSES = 3


class ConditionalBiLSTM(nn.Module):
    """Appendix A.2: the premise is read from the state in which the hypothesis ended."""

    def __init__(self, input_size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.hypothesis_reader = nn.LSTM(input_size, width, bidirectional=True)
        self.premise_reader = nn.LSTM(input_size, width, bidirectional=True)
        self.hidden = nn.Linear(2 * width, width)
        self.output = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, CLASSES, bias=False))

    def forward(
        self,
        premise: Tensor,
        premise_lengths: Tensor,
        hypothesis: Tensor,
        hypothesis_lengths: Tensor,
    ) -> Tensor:
        """[tokens, input_size] and [pairs] for each text -> [pairs, 3]."""
        _, end_state = self.hypothesis_reader(_pack(hypothesis, hypothesis_lengths))
        packed, _ = self.premise_reader(_pack(premise, premise_lengths), end_state)
        states, _ = pad_packed_sequence(packed, batch_first=True)  # [pairs, longest, 2 * width]
        hidden = self.hidden(states).relu() * length_mask(premise_lengths)[:, :, None]
        logits: Tensor = self.output(hidden.amax(dim=1))
        return logits


class ESIM(nn.Module):
    """Chen et al. (2017): encode, align by attention, compare, compose and pool."""

    def __init__(self, input_size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.encoder = BiLSTM(input_size, width)
        self.compare = nn.Sequential(nn.Linear(8 * width, width), nn.ReLU(), nn.Dropout(dropout))
        self.composer = BiLSTM(width, width)
        self.output = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(8 * width, width),
            nn.Tanh(),
            nn.Dropout(dropout),
            nn.Linear(width, CLASSES),
        )

    def forward(
        self,
        premise: Tensor,
        premise_lengths: Tensor,
        hypothesis: Tensor,
        hypothesis_lengths: Tensor,
    ) -> Tensor:
        """[tokens, input_size] and [pairs] for each text -> [pairs, 3]."""
        lengths = torch.cat([premise_lengths, hypothesis_lengths])
        sizes = [len(premise), len(hypothesis)]
        masks = length_mask(premise_lengths), length_mask(hypothesis_lengths)
        encoded = self.encoder(torch.cat([premise, hypothesis]), lengths)  # [tokens, 2 * width]
        first, second = map(pad, encoded.split(sizes), masks)
        aligned = _align(first, second, masks)
        states = self.composer(self._compared(encoded, aligned), lengths)  # [tokens, 2 * width]
        rows, starts = torch.arange(len(states), device=states.device), lengths.cumsum(0) - lengths
        pooled = torch.cat(
            [functional.embedding_bag(rows, states, starts, mode=mode) for mode in ("mean", "max")],
            dim=1,
        )  # [2 * pairs, 4 * width]
        logits: Tensor = self.output(torch.cat(pooled.chunk(2), dim=1))
        return logits

    def _compared(self, encoded: Tensor, aligned: Tensor) -> Tensor:
        """`compare` of [e; a; e - a; e * a], without building that: [tokens, width]."""
        own, other, difference, product = self.compare.get_parameter("0.weight").chunk(4, dim=1)
        summed = functional.linear(encoded, own + difference, self.compare.get_parameter("0.bias"))
        summed += functional.linear(aligned, other - difference)
        summed += functional.linear(encoded * aligned, product)
        compared: Tensor = self.compare[1:](summed)
        return compared


def _align(premise: Tensor, hypothesis: Tensor, masks: tuple[Tensor, Tensor]) -> Tensor:
    """Each token's weighted view of the other text: two [pairs, longest, n] -> [tokens, n]."""
    scores = premise @ hypothesis.transpose(1, 2)  # [pairs, premise, hypothesis]
    over_hypothesis = scores.masked_fill(~masks[1][:, None, :], -torch.inf).softmax(dim=2)
    over_premise = scores.transpose(1, 2).masked_fill(~masks[0][:, None, :], -torch.inf).softmax(2)
    views = over_hypothesis @ hypothesis, over_premise @ premise
    return torch.cat(list(map(unpad, views, masks)))


def _pack(tokens: Tensor, lengths: Tensor) -> PackedSequence:
    padded = pad(tokens, length_mask(lengths))
    return pack_padded_sequence(padded, lengths.cpu(), batch_first=True, enforce_sorted=False)
