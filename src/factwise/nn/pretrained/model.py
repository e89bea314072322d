"""The model: read the facts, update the embeddings that they are about, run the backbone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from factwise.artifacts.config import PretrainedConfig
from factwise.nn.editor import Editor
from factwise.nn.fact_reader import FactReader
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.backbone import Backbone
from factwise.nn.pretrained.edits import Decision, Slot, edits_for, slots_of
from factwise.nn.pretrained.fact_states import FactStates
from factwise.nn.pretrained.matching import MatchedInput, fact_batch, find_matches
from factwise.nn.texts import length_mask
from factwise.runtime.batching import like_lengths
from factwise.runtime.model import ModelInput
from factwise.text.tokens import Tokens


class Refinement(nn.Module):
    """All that is trained."""

    def __init__(self, config: PretrainedConfig, backbone: Backbone) -> None:
        super().__init__()
        size = backbone.table.size(1)
        self.reader = FactReader(size, backbone.state_size, config.width, config.dropout)
        self.editor = Editor(size)


class PretrainedModel(TorchModel):
    config: PretrainedConfig
    network: Refinement
    longest_span = 30
    batch_tokens = 8_000

    def __init__(self, config: PretrainedConfig, backbone: Backbone) -> None:
        self.config, self.backbone = config, backbone
        self.network = Refinement(config, backbone)
        self.fact_states = FactStates(backbone)

    def fits(self, first: Tokens, second: Tokens) -> bool:
        subwords = self.backbone.subwords
        return subwords.count(first) + subwords.count(second) <= subwords.room

    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        examples = self.examples(inputs)
        return self.edited_logits(examples, self._decisions(examples))

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        (example,) = self.examples([model_input])
        with torch.inference_mode():
            (decisions,) = self._decisions([example])
        starts = example.fact_starts()
        return {
            example.texts[match.side].words[match.word]
            for match, _, other in decisions
            for place in (match.place, other.start)
            if example.facts[bisect_right(starts, place) - 1].tokens.text == fact
        }

    def examples(self, inputs: Sequence[ModelInput]) -> list[MatchedInput]:
        """Background facts, where the user asks for them, are read like the user's own."""
        told = [[*model_input.user, *model_input.background] for model_input in inputs]
        read = self.fact_states.of(
            (fact for facts in told for fact in facts), cached=not self.network.training
        )
        examples = []
        for model_input, own in zip(inputs, told, strict=True):
            texts, facts = (model_input.first, model_input.second), [read[fact] for fact in own]
            first, second = map(self.backbone.subwords.of, texts)
            matches = find_matches(texts, [fact.tokens for fact in facts]) if facts else []
            examples.append(MatchedInput(texts, (first, second), facts, matches))
        return examples

    def edited_logits(
        self, examples: Sequence[MatchedInput], decisions: Sequence[Sequence[Decision]]
    ) -> Tensor:
        """As `logits`, for decisions that are already made."""
        sizes = [sum(len(pieces.ids) for pieces in example.pieces) for example in examples]
        batches = like_lengths(sizes, on_cpu=self.device.type == "cpu")
        longest = max(len(example.texts[0]) for example in examples)
        parts = [
            self._run([examples[i] for i in batch], [decisions[i] for i in batch], longest)
            for batch in batches
        ]
        order = [index for batch in batches for index in batch]
        return torch.cat(parts)[torch.tensor(order, device=self.device).argsort()]

    def _decisions(self, examples: Sequence[MatchedInput]) -> list[list[Decision]]:
        decisions: list[list[Decision]] = [[] for _ in examples]
        if matched := [number for number, example in enumerate(examples) if example.matches]:
            own = [examples[number] for number in matched]
            for number, decision in self._decided(own):
                decisions[matched[number]].append(decision)
        return decisions

    def _decided(self, examples: Sequence[MatchedInput]) -> Iterator[tuple[int, Decision]]:
        decided = self.network.reader.decide(fact_batch(examples, self.backbone.table))
        matches = [(number, match) for number, e in enumerate(examples) for match in e.matches]
        starts = [0, *accumulate(example.fact_starts()[-1] for example in examples)]
        for index, shift, first, last in decided.tolist():
            number, match = matches[index]
            other = range(first - starts[number], last + 1 - starts[number])
            yield number, Decision(match, shift, other)

    def _run(
        self,
        examples: Sequence[MatchedInput],
        decisions: Sequence[Sequence[Decision]],
        longest: int,
    ) -> Tensor:
        backbone = self.backbone
        step = 1 if self.config.task == "nli" else -1  # A question goes before its passage.
        joined = [backbone.subwords.join(*(own.ids for own in e.pieces[::step])) for e in examples]
        starts = [own.starts[::step] for own in joined]
        embeddings, mask = backbone.embedded([own.ids for own in joined])
        slots: dict[int, Slot] = {
            row * mask.size(1) + starts[row][slot.side] + slot.subword: slot
            for row, (example, own) in enumerate(zip(examples, decisions, strict=True))
            if own
            for slot in slots_of(example, own)
        }
        if slots:
            embeddings = self.network.editor(
                embeddings, backbone.table, edits_for(slots, self.device)
            )
        types = backbone.padded([own.types for own in joined])
        if self.config.task == "nli":
            return backbone.whole(embeddings, mask, types).float()
        repeats = [place for place, slot in slots.items() if slot.repeats]
        logits = _without(repeats, backbone, embeddings, mask, types)
        if self.config.first_token_abstains:
            logits = logits - logits[:, :1]
        # A word starts an answer as its first subword does, and ends one as its last does.
        passages = [example.pieces[0] for example in examples]
        firsts = backbone.padded([own.firsts for own in passages])
        lasts = backbone.padded([own.stops for own in passages]) - 1
        shift = backbone.padded([own[:1] for own in starts])[:, :, None]
        words = logits.gather(1, torch.stack([firsts, lasts], dim=2) + shift)
        real = length_mask(
            torch.tensor([len(own.firsts) for own in passages], device=self.device), longest
        )
        words = nn.functional.pad(words, (0, 0, 0, longest - words.size(1)))
        return (words - self.config.no_answer / 2).masked_fill(~real[:, :, None], -torch.inf)


def _without(
    places: list[int], backbone: Backbone, embeddings: Tensor, mask: Tensor, types: Tensor
) -> Tensor:
    """Span logits, [texts, length, 2], with the subwords at these flat places left unread.

    A long term that takes a short one's embeddings repeats them, and a stutter misleads a span
    model. Each such place gets the logits of the subword before it.
    """
    if not places:
        return backbone.whole(embeddings, mask, types).float()
    kept = mask != 0  # [texts, length]
    kept.view(-1)[places] = False
    order = (~kept).argsort(dim=1, stable=True)
    rows = torch.arange(len(mask), device=mask.device)[:, None]
    logits = backbone.whole(embeddings[rows, order], (mask * kept)[rows, order], types[rows, order])
    return logits[rows, kept.cumsum(dim=1) - 1].float()
