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

from factwise.datasets.pairs import LABELS
from factwise.errors import FactwiseError
from factwise.nn.fact_reader import FactBatch, Read
from factwise.nn.spans import span_loss
from factwise.tasks.model import Model, Reading
from factwise.tasks.pretrained.edits import Decision
from factwise.tasks.pretrained.matching import Example, fact_batch
from factwise.tasks.pretrained.model import PretrainedModel
from factwise.text.tokens import Tokens, tokenize
from factwise.training.lessons import Course, Lesson
from factwise.training.teaching.examples import Change, Mention, Shift, Taught
from factwise.training.teaching.logic import ROLES
from factwise.training.teaching.teacher import Teacher

_TRIES = 1_000
_DECIDES_NOTHING, _NO_TERM = len(ROLES), len(ROLES) + 1

Gold = dict[int, tuple[Decision, Change]]
"""The right decisions of an example, by the numbers of their matches."""


class RefinerCourse(Course):
    """An epoch has `count` examples, each of them new."""

    def __init__(
        self, teacher: Teacher, count: int, model: PretrainedModel, backbone_share: float
    ) -> None:
        self._teacher, self._count, self._model = teacher, count, model
        self._backbone_share = backbone_share

    def __len__(self) -> int:
        return self._count

    def size(self, index: int) -> int:
        return 0

    def lesson(self, index: int, random: Random) -> Lesson:
        for _ in range(_TRIES):
            taught = self._teacher.example(random)
            both = (taught.texts, taught.original or taught.texts)
            texts = [(tokenize(first), tokenize(second)) for first, second in both]
            if all(self._model.fits(*own) for own in texts):
                readings = [Reading(*texts[0], user=taught.facts), Reading(*texts[1])]
                through = random.random() < self._backbone_share
                return Lesson(readings, taught=taught, through_backbone=through)
        raise FactwiseError("the training texts are too long for this backbone; use shorter ones")

    def loss(self, model: Model, lessons: Sequence[Lesson]) -> Tensor:
        examples = self._model.examples([lesson.readings[0] for lesson in lessons])
        taught = [lesson.taught for lesson in lessons if lesson.taught]
        golds = list(map(gold_decisions, examples, taught))
        loss = torch.zeros((), device=model.device)
        if told := [number for number, example in enumerate(examples) if example.facts]:
            loss = self._reader_loss([(examples[n], taught[n], golds[n]) for n in told])
        if edited := [
            n for n, lesson in enumerate(lessons) if lesson.through_backbone and golds[n]
        ]:
            decisions = [[decision for decision, _ in golds[n].values()] for n in edited]
            logits = self._model.edited_logits([examples[n] for n in edited], decisions)
            loss = loss + self._task_loss(
                logits, [lessons[n] for n in edited], [taught[n] for n in edited]
            )
        return loss / len(lessons)

    def _reader_loss(self, cases: Sequence[tuple[Example, Taught, Gold]]) -> Tensor:
        reader, device = self._model.network.reader, self._model.device
        batch = fact_batch([example for example, _, _ in cases], self._model.backbone.table)
        read = reader(batch)
        roles = [role for example, taught, _ in cases for role in _fact_roles(example, taught)]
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
        self, logits: Tensor, lessons: Sequence[Lesson], taught: Sequence[Taught]
    ) -> Tensor:
        """Summed. Where a fact should change no verdict, the target is the backbone's own."""
        device = logits.device
        if self._model.config.task == "qa":
            spans = [
                _words(own.readings[0].first, t.answer or range(1))
                for own, t in zip(lessons, taught, strict=True)
            ]
            gold = torch.tensor(
                [(row, span[0], span[-1]) for row, span in enumerate(spans)], device=device
            )
            return span_loss(logits, gold[:, 0], gold, abstains=False) * len(spans)
        targets = torch.tensor(
            [[float(label == t.label) for label in LABELS] for t in taught], device=device
        )
        if same := [row for row, own in enumerate(taught) if own.original]:
            with torch.no_grad():
                targets[same] = self._model.logits(
                    [lessons[row].readings[1] for row in same]
                ).softmax(dim=1)
        return functional.kl_div(logits.log_softmax(dim=1), targets, reduction="sum")


def gold_decisions(example: Example, taught: Taught) -> Gold:
    starts = dict(zip(taught.facts, example.fact_starts(), strict=False))
    tokens = {fact.tokens.text: fact.tokens for fact in example.facts}

    def places(mention: Mention) -> range:
        text = mention.statement.filled.text
        own = _words(tokens[text], mention.characters)
        return range(starts[text] + own.start, starts[text] + own.stop)

    gold: Gold = {}
    for change in taught.changes:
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


def _fact_roles(example: Example, taught: Taught) -> Iterator[int]:
    for fact, statement in zip(example.facts, taught.statements, strict=True):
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
