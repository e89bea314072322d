"""A model of spans that reads a passage twice: refined by its facts, and glossed with them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from factwise.pipelines.answering.glosses import Glossed, glossed, glosses_for
from factwise.runtime.logits import span_logits
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.runtime.refinement.reading import ReadingModel
from factwise.text.tokens import Tokens, tokenize


class GlossingModel(Model):
    """Logits are for the passage's own words, so no answer can lie in a fact."""

    longest_span = ReadingModel.longest_span

    def __init__(self, model: ReadingModel) -> None:
        self.inner, self.config = model, model.config

    def fits(self, first: Tokens, second: Tokens) -> bool:
        return self.inner.fits(first, second)

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        seconds = {n: own for n, given in enumerate(inputs) if (own := self._glossed(given))}
        logits = self.inner.predict([*inputs, *(own for own, _ in seconds.values())])
        chosen = logits[: len(inputs)]
        for (number, (_, text)), read in zip(seconds.items(), logits[len(inputs) :], strict=True):
            # An answer that ends with a gloss ends with the term before it.
            ends = np.maximum(read[text.places, 1], read[text.lasts, 1])
            words = np.stack([read[text.places, 0], ends], axis=1)  # [words, 2]
            chosen[number] = self._combined(inputs[number], chosen[number][: len(words)], words)
        return chosen

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        texts = (model_input.first, model_input.second)
        return self.inner.updated_words(model_input, fact) | {
            text.words[word]
            for text, glosses in zip(texts, glosses_for(*texts, model_input.user), strict=True)
            for gloss in glosses
            if gloss.fact == fact
            for word in gloss.words
        }

    def is_name(self, word: str) -> bool:
        """A cased vocabulary holds "London" whole, and has to spell out "london"."""
        both = ModelInput(tokenize(f"in {word.capitalize()}"), tokenize(f"in {word}"))
        upper, lower = (
            own.stops[1] - own.firsts[1] for own in self.inner.examples([both])[0].pieces
        )
        return upper == 1 < lower

    def _glossed(self, given: ModelInput) -> tuple[ModelInput, Glossed] | None:
        """With as many of its glosses as fit."""
        glosses = glosses_for(given.first, given.second, given.user)
        for count in range(max(map(len, glosses)), 0, -1):
            first = glossed(given.first, glosses.passage[:count])
            second = glossed(given.second, glosses.question[:count]).tokens
            if self.fits(first.tokens, second):
                return replace(given, first=first.tokens, second=second, user=()), first
        return None

    def _combined(self, given: ModelInput, refined: Logits, with_glosses: Logits) -> Logits:
        """The surer reading, unless the refiner made nothing of the facts.

        Then the glosses choose the span, and it is as sure as the two readings are on average.
        """
        first, second = (
            span_logits(own, self.longest_span).max() for own in (refined, with_glosses)
        )
        if second > first:
            return with_glosses
        (decisions,) = self.inner.decisions(self.inner.examples([given]))
        return refined if decisions else with_glosses + np.float32(first - second) / 4
