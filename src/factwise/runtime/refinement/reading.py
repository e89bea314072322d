"""What the refiner does alike in torch and without it: read the facts, and decide about words."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, TypeVar

from factwise.artifacts.config import PretrainedConfig
from factwise.pauses import pause
from factwise.runtime.batching import like_sizes
from factwise.runtime.model import Model, ModelInput
from factwise.runtime.refinement.aliases import Alias, aliases_in
from factwise.runtime.refinement.decisions import Decisions, Readout, decide
from factwise.runtime.refinement.edits import EditedInput
from factwise.runtime.refinement.fact_states import FactStates, StateSource
from factwise.runtime.refinement.features import ReaderInput, reader_input
from factwise.runtime.refinement.matching import MatchedInput, find_matches
from factwise.runtime.subwords import Subwords
from factwise.text.tokens import Tokens, tokenize

Array = TypeVar("Array", bound=Any)

BATCH_TOKENS = 8_000


class ReadingModel(Model):
    config: PretrainedConfig
    longest_span = 30

    def __init__(self, config: PretrainedConfig, backbone: StateSource) -> None:
        self.config, self._source = config, backbone
        self.fact_states = FactStates(backbone)

    @property
    def subwords(self) -> Subwords:
        return self._source.subwords

    @property
    def caches_states(self) -> bool:
        return True

    def fits(self, first: Tokens, second: Tokens) -> bool:
        return self.subwords.count(first) + self.subwords.count(second) <= self.subwords.room

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        (example,) = self.examples([model_input])
        (decisions,) = self.decisions([example])
        starts = example.fact_starts()
        return {
            example.texts[match.side].words[match.word]
            for match, _, other in decisions
            for place in (match.place, other.start)
            if example.facts[bisect_right(starts, place) - 1].tokens.text == fact
        }

    def aliases(self, inputs: Sequence[ModelInput]) -> list[list[Alias]]:
        """This runs the backbone's lower half alone, and only on facts."""
        found: list[list[Alias]] = [[] for _ in inputs]
        for batch in like_sizes(inputs, BATCH_TOKENS):
            told = [index for index in batch if _shares_a_word(inputs[index])]
            examples = self.examples([inputs[index] for index in told])
            for index, example, own in zip(told, examples, self.decisions(examples), strict=True):
                found[index] += aliases_in(example, own)
        return found

    def link_confidences(self, inputs: Sequence[ModelInput]) -> list[float]:
        """How sure the reader is that the facts set a term of one text against one of the other."""

        def on_side(side: int, decisions: Decisions) -> float:
            own = (belief for (match, *_), belief in decisions.items() if match.side == side)
            return max((belief.confidence for belief in own), default=0)

        found: dict[int, float] = {}
        for batch in like_sizes(inputs, BATCH_TOKENS):
            decided = self.decisions(self.examples([inputs[index] for index in batch]))
            for index, own in zip(batch, decided, strict=True):
                found[index] = min(on_side(0, own), on_side(1, own))
        return [found[index] for index in range(len(inputs))]

    def examples(self, inputs: Sequence[ModelInput]) -> list[MatchedInput]:
        """Background facts, where the user asks for them, are read like the user's own."""
        told = [[*model_input.user, *model_input.background] for model_input in inputs]
        read = self.fact_states.of(
            (fact for facts in told for fact in facts), cached=self.caches_states
        )
        examples = []
        for model_input, own in zip(inputs, told, strict=True):
            texts, facts = (model_input.first, model_input.second), [read[fact] for fact in own]
            first, second = map(self.subwords.of, texts)
            matches = find_matches(texts, [fact.tokens for fact in facts]) if facts else []
            examples.append(MatchedInput(texts, (first, second), facts, matches))
        return examples

    def decisions(self, examples: Sequence[MatchedInput]) -> list[Decisions]:
        pause()
        matched = [example for example in examples if example.matches]
        decided = decide(matched, self._readout(reader_input(matched))) if matched else iter(())
        return [next(decided) if example.matches else {} for example in examples]

    @abstractmethod
    def _readout(self, arrays: ReaderInput) -> Readout: ...

    def _task_logits(self, logits: Array, edited: EditedInput) -> Array:
        """For spans, from [subwords, 2] to [passage words, 2]. An array or a tensor."""
        if self.config.task == "nli":
            return logits
        words = logits[edited.words, [0, 1]] - self.config.no_answer / 2
        return words - logits[0] if self.config.first_token_abstains else words  # type: ignore[no-any-return]


def _shares_a_word(own: ModelInput) -> bool:
    facts = [tokenize(fact) for fact in (*own.user, *own.background)]
    return bool(facts and find_matches((own.first, own.second), facts))
