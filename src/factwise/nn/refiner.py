"""Eqs. 2 to 5: refining word embeddings by reading."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from factwise.nn.bilstm import BiLSTM, summing_projection
from factwise.nn.gate import Gate
from factwise.nn.texts import Texts, rectified_max


class Refiner(nn.Module):
    """Reads texts in steps, and after each step updates the embeddings of the words in them.

    Each example needs an embedding table of its own. For a batch, stack the tables, and give no
    two examples the same row or the same lemma number: then nothing passes between them.

    Args:
        width: The size of an embedding.
        steps: The number of reading steps. All share their weights, apart from a one-hot marker.
        update_unread: Whether a step also gates the words that its texts lack, toward zero, as in
            the paper. If false, it leaves them exactly as they are.
    """

    def __init__(self, width: int, steps: int, *, update_unread: bool = True) -> None:
        super().__init__()
        self.steps = steps
        self.update_unread = update_unread
        self.reader = BiLSTM(width + steps, width)
        self.projection = summing_projection(width, bias=True)
        self.gate = Gate(width)

    def forward(self, embeddings: Tensor, lemmas: Tensor, readings: Sequence[Texts]) -> Tensor:
        """Return the refined table, [words, width].

        Args:
            embeddings: [words, width], one row for each word form of each example.
            lemmas: [words], numbers below `words`. Rows with the same number are pooled together.
            readings: For each step, the texts that it reads.
        """
        if len(readings) != self.steps:
            raise ValueError(f"expected texts for {self.steps} steps, got {len(readings)}")
        for step, texts in enumerate(readings):
            words = texts.flat()  # [tokens]
            read = self._read(embeddings.index_select(0, words), texts.lengths, step)
            embeddings = self._update(embeddings, lemmas, read, lemmas[words])
        return embeddings

    def _read(self, tokens: Tensor, lengths: Tensor, step: int) -> Tensor:
        """Eq. 2 before its ReLU, which pooling applies: [tokens, width] -> [tokens, width]."""
        if not len(tokens):
            return tokens
        marker = tokens.new_zeros(len(tokens), self.steps)
        marker[:, step] = 1
        read: Tensor = self.projection(self.reader(torch.cat([tokens, marker], dim=1), lengths))
        return read

    def _update(
        self, embeddings: Tensor, lemmas: Tensor, read: Tensor, read_lemmas: Tensor
    ) -> Tensor:
        """Eqs. 3 to 5. `read` is [tokens, width], and `read_lemmas` is [tokens]."""
        if self.update_unread:
            pooled = rectified_max(read, read_lemmas, len(lemmas))
            return self.gate.mix(embeddings, pooled.index_select(0, lemmas))
        present, groups = read_lemmas.unique(return_inverse=True)  # type: ignore[no-untyped-call]
        rows = torch.isin(lemmas, present).nonzero().squeeze(1)
        pooled = rectified_max(read, groups, len(present))
        candidates = pooled.index_select(0, torch.searchsorted(present, lemmas[rows]))
        updated = self.gate.mix(embeddings.index_select(0, rows), candidates)
        return embeddings.index_copy(0, rows, updated.to(embeddings.dtype))
