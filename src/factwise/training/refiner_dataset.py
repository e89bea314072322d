"""Teaching the refiner in front of a frozen backbone.

The reader learns from what each example says that its facts do, which needs no backward pass
through the backbone. The editor learns through the backbone, given the right decisions.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from random import Random
from typing import get_args

import torch
from torch import Tensor
from torch.nn import functional

from factwise.errors import FactwiseError
from factwise.nn.fact_reader import FactBatch, Read
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.model import PretrainedModel
from factwise.nn.spans import span_loss
from factwise.runtime.model import ModelInput
from factwise.runtime.refinement.decisions import Decision
from factwise.runtime.refinement.features import reader_input
from factwise.runtime.refinement.matching import MatchedInput
from factwise.text.tokens import Tokens, tokenize
from factwise.training.dataset import Dataset, Instance
from factwise.training.synthetic.examples import Change, Mention, Shift, SyntheticExample
from factwise.training.synthetic.generator import Generator
from factwise.training.synthetic.logic import ROLES
from factwise.types import LABELS

_TRIES = 1_000
_DECIDES_NOTHING, _NO_TERM = len(ROLES), len(ROLES) + 1

Gold = dict[int, tuple[Decision, Change]]
"""The right decisions of an example, by the numbers of their matches."""


class RefinerDataset(Dataset):
    """An epoch has `count` examples, each of them new."""

    def __init__(
        self, generator: Generator, count: int, model: PretrainedModel, backbone_share: float
    ) -> None:
        self._generator, self._count, self._model = generator, count, model
        self._backbone_share = backbone_share

    def __len__(self) -> int:
        return self._count

    def size(self, index: int) -> int:
        return 0

    def instance(self, index: int, random: Random) -> Instance:
        for _ in range(_TRIES):
            synthetic = self._generator.example(random)
            both = (synthetic.texts, synthetic.original or synthetic.texts)
            texts = [(tokenize(first), tokenize(second)) for first, second in both]
            if all(self._model.fits(*own) for own in texts):
                inputs = [ModelInput(*texts[0], user=synthetic.facts), ModelInput(*texts[1])]
                through = random.random() < self._backbone_share
                return Instance(inputs, synthetic=synthetic, through_backbone=through)
        raise FactwiseError("the training texts are too long for this backbone; use shorter ones")

    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        examples = self._model.examples([instance.inputs[0] for instance in instances])
        synthetic = [instance.synthetic for instance in instances if instance.synthetic]
        golds = list(map(gold_decisions, examples, synthetic))
        loss = torch.zeros((), device=model.device)
        if told := [number for number, example in enumerate(examples) if example.facts]:
            loss = self._reader_loss([(examples[n], synthetic[n], golds[n]) for n in told])
        if edited := [
            n for n, instance in enumerate(instances) if instance.through_backbone and golds[n]
        ]:
            decisions = [[decision for decision, _ in golds[n].values()] for n in edited]
            logits = self._model.edited_logits([examples[n] for n in edited], decisions)
            loss = loss + self._task_loss(
                logits, [instances[n] for n in edited], [synthetic[n] for n in edited]
            )
        return loss / len(instances)

    def _reader_loss(self, cases: Sequence[tuple[MatchedInput, SyntheticExample, Gold]]) -> Tensor:
        reader, device = self._model.network.reader, self._model.device
        arrays = reader_input([example for example, _, _ in cases])
        batch = FactBatch.of(arrays, self._model.backbone.table)
        read = reader(batch)
        roles = [
            role for example, synthetic, _ in cases for role in _fact_roles(example, synthetic)
        ]
        loss = 0.5 * _summed(reader.fact_role(read.facts), roles)

        numbers: list[int] = []
        gold: list[tuple[Decision, Change]] = []
        offset = 0
        for example, _, own in cases:
            numbers += [offset + number for number in own]
            gold += own.values()
            offset += len(example.matches)
        chosen = torch.tensor(numbers, dtype=torch.long, device=device)
        loss = loss + _choice_loss(batch, read, chosen)
        if not gold:
            return loss
        matches = read.matches[chosen]
        _, pointed = reader.point(batch, read, chosen)
        loss = loss + 0.5 * _summed(pointed[:, :, 0], [d.other[0] for d, _ in gold])
        loss = loss + 0.5 * _summed(pointed[:, :, 1], [d.other[-1] for d, _ in gold])
        loss = loss + _summed(reader.shift(matches), [d.shift for d, _ in gold])
        loss = loss + 0.5 * _summed(reader.role(matches), [ROLES.index(c.role) for _, c in gold])
        known = torch.tensor([[c.downward is not None] for _, c in gold], device=device)
        downward = torch.tensor([c.downward or (False, False) for _, c in gold], device=device)
        negations = functional.binary_cross_entropy_with_logits(
            reader.negations(matches).float(), downward.float(), known.float(), reduction="sum"
        )
        return loss + 0.5 * negations

    def _task_loss(
        self, logits: Tensor, instances: Sequence[Instance], synthetic: Sequence[SyntheticExample]
    ) -> Tensor:
        """Summed. Where a fact should change no verdict, the target is the backbone's own."""
        device = logits.device
        if self._model.config.task == "qa":
            spans = [
                _words(own.inputs[0].first, t.answer or range(1))
                for own, t in zip(instances, synthetic, strict=True)
            ]
            gold = torch.tensor(
                [(row, span[0], span[-1]) for row, span in enumerate(spans)], device=device
            )
            return span_loss(logits, gold[:, 0], gold, abstains=False) * len(spans)
        targets = torch.tensor(
            [[float(label == t.label) for label in LABELS] for t in synthetic], device=device
        )
        if same := [row for row, own in enumerate(synthetic) if own.original]:
            with torch.no_grad():
                targets[same] = self._model.logits(
                    [instances[row].inputs[1] for row in same]
                ).softmax(dim=1)
        return functional.kl_div(logits.log_softmax(dim=1), targets, reduction="sum")


def gold_decisions(example: MatchedInput, synthetic: SyntheticExample) -> Gold:
    starts = dict(zip(synthetic.facts, example.fact_starts(), strict=False))
    tokens = {fact.tokens.text: fact.tokens for fact in example.facts}

    def places(mention: Mention) -> range:
        text = mention.statement.filled.text
        own = _words(tokens[text], mention.characters)
        return range(starts[text] + own.start, starts[text] + own.stop)

    gold: Gold = {}
    for change in synthetic.changes:
        words = _words(example.texts[change.side], change.characters)
        wanted = {(change.side, *pair) for pair in zip(words, places(change.mention), strict=False)}
        shift = get_args(Shift).index(change.shift)
        for number, match in enumerate(example.matches):
            if match[:3] in wanted:
                gold[number] = (Decision(match, shift, places(change.other)), change)
    return gold


def _choice_loss(batch: FactBatch, read: Read, chosen: Tensor) -> Tensor:
    """One softmax for each word, over its matches and "none of them", which has a logit of 0."""
    zeros = read.scores.new_zeros(len(batch.embeddings))
    peaks = zeros.scatter_reduce(0, batch.match_words, read.scores.detach(), "amax")
    shares = (read.scores - peaks[batch.match_words]).exp()
    totals = (-peaks).exp().index_add(0, batch.match_words, shares).log() + peaks  # [words]
    counts = torch.bincount(batch.match_words[chosen], minlength=len(zeros)).clamp(min=1)
    return (totals * counts).sum() - read.scores[chosen].sum()


def _fact_roles(example: MatchedInput, synthetic: SyntheticExample) -> Iterator[int]:
    for fact, statement in zip(example.facts, synthetic.statements, strict=True):
        roles = [_NO_TERM] * len(fact.tokens)
        for name, places in statement.filled.places.items():
            role = statement.role(name)
            for word in (word for place in places for word in _words(fact.tokens, place)):
                roles[word] = ROLES.index(role) if role else _DECIDES_NOTHING
        yield from roles


def _words(tokens: Tokens, characters: range) -> range:
    first = min(bisect_right(tokens.ends, characters.start), len(tokens) - 1)
    return range(first, max(first + 1, bisect_left(tokens.starts, characters.stop)))


def _summed(logits: Tensor, targets: list[int]) -> Tensor:
    return functional.cross_entropy(
        logits.float(), torch.tensor(targets, device=logits.device), reduction="sum"
    )
