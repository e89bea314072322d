"""Appendix A.1: the task model for question answering, and the arithmetic of its spans."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwise.nn.bilstm import BiLSTM, summing_projection
from factwise.nn.texts import length_mask, pad


class SpanScorer(nn.Module):
    """Scores each token of a passage as the start and as the end of the answer."""

    def __init__(self, input_size: int, width: int, dropout: float, layers: int) -> None:
        super().__init__()
        sizes = [input_size] + [2 * width] * (layers - 1)
        self.encoders = nn.ModuleList(BiLSTM(size, width) for size in sizes)
        self.passage_projection = summing_projection(width, bias=False)
        self.question_projection = summing_projection(width, bias=False)
        self.question_attention = nn.Linear(width, 1, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.start, self.end = (
            nn.Sequential(nn.Linear(3 * width, width), nn.ReLU(), nn.Linear(width, 1, bias=False))
            for _ in range(2)
        )

    def forward(
        self, passage: Tensor, passage_lengths: Tensor, question: Tensor, question_lengths: Tensor
    ) -> Tensor:
        """[tokens, input_size] and [passages] for each text -> [passages, longest, 2].

        The last axis is start and end. Padding scores minus infinity.
        """
        states = torch.cat([passage, question])
        for encoder in self.encoders:  # Eq. 6
            states = encoder(states, torch.cat([passage_lengths, question_lengths]))
        passage, question = states.split([len(passage), len(question)])  # type: ignore[no-untyped-call]
        passage = self.dropout(self.passage_projection(passage))  # Eq. 7
        question = self.question_projection(question)

        mask = length_mask(question_lengths)
        weights = pad(self.question_attention(question), mask, -torch.inf).softmax(dim=1)  # Eq. 8
        summary = (weights * pad(question, mask)).sum(dim=1)  # [passages, width]
        summary = summary.index_select(0, torch.repeat_interleave(passage_lengths))

        joined = torch.cat([passage, summary, passage * summary], dim=1)  # Eq. 9
        logits = torch.cat([self.start(joined), self.end(joined)], dim=1).float()  # [tokens, 2]
        return pad(logits, length_mask(passage_lengths), -torch.inf)


def span_loss(logits: Tensor, question_of: Tensor, gold: Tensor, *, abstains: bool) -> Tensor:
    """The mean over questions of one softmax across all spans of a question's passages.

    With one passage and one gold span this is the paper's start loss plus its end loss.

    Args:
        logits: [passages, longest, 2].
        question_of: [passages], the number of each passage's question.
        gold: [spans, 3], the passage, start and end of every right span.
        abstains: Whether "no answer" takes part, with a logit of 0. It is the right choice for a
            question without gold spans.
    """
    questions = torch.arange(int(question_of.max()) + 1, device=logits.device)[:, None]
    passage, start, end = gold.unbind(dim=1)
    is_own_gold = question_of[passage] == questions  # [questions, spans]
    gold_logits = logits[passage, start, 0] + logits[passage, end, 1]
    right = _log_total(gold_logits, is_own_gold, with_zero=~is_own_gold.any(dim=1))
    all_spans = logits.logsumexp(dim=1).sum(dim=1)  # [passages]
    total = _log_total(all_spans, question_of == questions, torch.full_like(right, abstains).bool())
    return (total - right).mean()


def _log_total(logits: Tensor, members: Tensor, with_zero: Tensor) -> Tensor:
    """Logsumexp of each question's members: [items], [questions, items], [questions]."""
    logits, members = functional.pad(logits, (0, 1)), torch.cat([members, with_zero[:, None]], 1)
    return torch.where(members, logits, -torch.inf).logsumexp(dim=1)
