"""The default entailment model: facts are read as text, and the refiner explains names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from factwise.artifacts.config import EvidenceConfig
from factwise.runtime.evidence import evidence_input, facts_that_fit, leaves_room
from factwise.runtime.logits import softmax
from factwise.runtime.meanings import names_a_stranger, trusted, with_meanings
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.runtime.swaps import swap_in
from factwise.runtime.transformer import Transformer
from factwise.text.acronyms import with_senses_joined
from factwise.text.tokens import Tokens
from factwise.types import LABELS

if TYPE_CHECKING:
    from factwise.runtime.refinement.aliases import Alias
    from factwise.runtime.refinement.reading import ReadingModel

_BEYOND_DOUBT, _SURE_OF_A_LINK = 0.9, 0.8
_REFINERS_SHARE = 2 / 3
_FIRST_STAGE_CHARACTERS = 600  # It is poor at longer texts.
# These fit in 512 subwords with room for facts, so no tokenizer has to be loaded to count.
_SURE_TO_FIT_CHARACTERS = 380


class EvidenceModel(Model):
    """The parts are given as ways to load them, as a call seldom needs them all."""

    config: EvidenceConfig
    longest_span = 0

    def __init__(
        self,
        config: EvidenceConfig,
        transformer: Callable[[], Transformer],
        first_stage: Callable[[], Model] | None = None,
        refiner: "Callable[[], ReadingModel] | None" = None,
    ) -> None:
        self.config = config
        self._load_transformer, self._load_first_stage = transformer, first_stage
        self._load_refiner = refiner

    def fits(self, first: Tokens, second: Tokens) -> bool:
        is_short = _characters(first, second) <= _SURE_TO_FIT_CHARACTERS
        return is_short or leaves_room(self._transformer.subwords, first, second)

    def readable(self, first: Tokens, second: Tokens, facts: Sequence[str]) -> Sequence[str]:
        return facts_that_fit(self._transformer.subwords, first, second, facts) if facts else ()

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        inputs = list(map(_with_senses_joined, inputs))
        quick = self._read_quickly(inputs)
        found = {i: own for i, own in quick.items() if softmax(own).max() >= self.config.first_sure}
        rest = {index: own for index, own in enumerate(inputs) if index not in found}
        for index, logits in self._read_near_facts_first(rest).items():
            found[index] = (quick[index] + logits) / 2 if index in quick else logits
        swapped = self._swaps(rest, found)
        for index, logits in self._refined(swapped).items():
            found[index] = found[index] + _REFINERS_SHARE * (logits - found[index])
        aliases = self._aliases({i: own for i, own in rest.items() if i not in swapped}, found)
        renamed = {index: with_meanings(inputs[index], own) for index, own in aliases.items()}
        fitting = {index: own for index, own in renamed.items() if self.fits(own.first, own.second)}
        for index, logits in self._read(fitting).items():
            found[index] = (found[index] + logits) / 2
        return [found[index] for index in range(len(inputs))]

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        alone, texts = (
            {0: _with_senses_joined(model_input)},
            (model_input.first, model_input.second),
        )
        if not self._load_refiner or not (swap_in(alone[0]) or names_a_stranger(model_input)):
            return set()
        found = self._read_near_facts_first(alone)
        if (swapped := self._swaps(alone, found)) and self._refiner:
            return self._refiner.updated_words(swapped[0], fact)
        return {
            texts[alias.side].words[index]
            for alias in self._aliases(alone, found).get(0, [])
            for index in alias.words
            if alias.fact == fact
        }

    def _read_near_facts_first(self, inputs: Mapping[int, ModelInput]) -> dict[int, Logits]:
        """Remote facts can distract, so they are read only if the others settle nothing."""
        found = self._read({index: _without_remote(own) for index, own in inputs.items()})
        unsettled = {
            index: own
            for index, own in inputs.items()
            if own.remote.intersection(own.user) and _is_neutral(found[index])
        }
        return found | self._read(unsettled)

    def _read(self, inputs: Mapping[int, ModelInput]) -> dict[int, Logits]:
        if not inputs:
            return {}
        joined = [evidence_input(self._transformer.subwords, own) for own in inputs.values()]
        temperature = np.float32(self.config.temperature)
        logits = (own / temperature for own in self._transformer(joined))
        return dict(zip(inputs, logits, strict=True))

    def _swaps(
        self, inputs: Mapping[int, ModelInput], found: Mapping[int, Logits]
    ) -> dict[int, ModelInput]:
        """Those whose texts differ in one term, where the reader sees how a fact relates both."""
        near = {index: _without_remote(own) for index, own in inputs.items()}
        told = {
            index: own
            for index, own in near.items()
            if (swap := swap_in(own)) == "alone"
            or (swap and _is_neutral(found[index]) and _leaves_doubt(found[index]))
        }
        if not told or self._refiner is None:
            return {}
        confidences = zip(told, self._refiner.link_confidences(list(told.values())), strict=True)
        return {index: told[index] for index, own in confidences if own >= _SURE_OF_A_LINK}

    def _refined(self, inputs: Mapping[int, ModelInput]) -> dict[int, Logits]:
        if not inputs or self._refiner is None:
            return {}
        return dict(zip(inputs, self._refiner.predict(list(inputs.values())), strict=True))

    def _aliases(
        self, inputs: Mapping[int, ModelInput], found: Mapping[int, Logits]
    ) -> "dict[int, list[Alias]]":
        """For the inputs whose first reading left doubt."""
        asked = {
            index: own
            for index, own in inputs.items()
            if own.user and _leaves_doubt(found[index]) and names_a_stranger(own)
        }
        if not asked or self._refiner is None:
            return {}
        aliases = zip(asked, self._refiner.aliases(list(asked.values())), strict=True)
        return {index: kept for index, own in aliases if (kept := trusted(asked[index], own))}

    def _read_quickly(self, inputs: Sequence[ModelInput]) -> dict[int, Logits]:
        """The first stage's logits for the short pairs without facts."""
        plain = {
            index: own
            for index, own in enumerate(inputs)
            if not (own.user or own.background or own.thorough)
            and _characters(own.first, own.second) <= _FIRST_STAGE_CHARACTERS
        }
        if not plain or self._first_stage is None:
            return {}
        return dict(zip(plain, self._first_stage.predict(list(plain.values())), strict=True))

    @cached_property
    def _transformer(self) -> Transformer:
        return self._load_transformer()

    @cached_property
    def _first_stage(self) -> Model | None:
        return self._load_first_stage() if self._load_first_stage else None

    @cached_property
    def _refiner(self) -> "ReadingModel | None":
        return self._load_refiner() if self._load_refiner else None


def _is_neutral(logits: Logits) -> bool:
    return LABELS[logits.argmax()] == "neutral"


def _leaves_doubt(logits: Logits) -> bool:
    return bool(softmax(logits).max() < _BEYOND_DOUBT)


def _with_senses_joined(model_input: ModelInput) -> ModelInput:
    return replace(model_input, user=with_senses_joined(model_input.user))


def _without_remote(model_input: ModelInput) -> ModelInput:
    near = [fact for fact in model_input.user if fact not in model_input.remote]
    return replace(model_input, user=near)


def _characters(*texts: Tokens) -> int:
    return sum(own.ends[-1] - own.starts[0] for own in texts)
