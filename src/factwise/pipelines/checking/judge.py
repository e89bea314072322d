"""From a response's claims to its checked sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from factwise.errors import FactwiseError
from factwise.pauses import pause
from factwise.pipelines.checking.claims import Claim, claims_of
from factwise.pipelines.checking.excerpts import Excerpt
from factwise.pipelines.checking.pending import Pending
from factwise.pipelines.checking.reading import EvidenceReader
from factwise.pipelines.checking.wording import is_copied
from factwise.pipelines.inputs import Response
from factwise.pipelines.pipeline import Window
from factwise.retrieval.index import PassageIndex, index_of
from factwise.retrieval.twins import twins_among
from factwise.runtime.logits import softmax
from factwise.text.language import is_english
from factwise.text.tokens import tokenize, words_of
from factwise.types import NO_CLAIM, NOT_CHECKED, CheckedSentence, Fact

_NO_SOURCES = "the sources are empty; give the text to check against"
_LONGEST_CLAIM = 2_000


Step = Pending | CheckedSentence


class Judge(EvidenceReader):
    def steps(self, response: Response) -> Iterator[Step]:
        """Each sentence in order, already checked if it needs no model."""
        index = index_of(response.sources)
        if not index.passages:
            raise FactwiseError(_NO_SOURCES)
        claims = claims_of(response.text, response.question)
        is_alone = sum(bool(claim.text) for claim in claims) == 1
        return (self._step(response, index, claim, is_alone) for claim in claims)

    def finish(self, steps: Sequence[Step]) -> list[CheckedSentence]:
        """All that wait go through the model in one batch."""
        shares = iter(
            self.probabilities([step.window for step in steps if isinstance(step, Pending)])
        )
        return [self._checked(s, next(shares)) if isinstance(s, Pending) else s for s in steps]

    def probabilities(self, windows: Sequence[Window]) -> list[list[float]]:
        inputs = [window.model_input() for window in windows]
        return [softmax(logits).tolist() for logits in self.model.predict(inputs)] if inputs else []

    def _checked(self, step: Pending, probabilities: Sequence[float]) -> CheckedSentence:
        sentence = step.checked(probabilities)
        return replace(sentence, facts=self._explained(step)) if step.response.explain else sentence

    def _explained(self, step: Pending) -> list[Fact]:
        """Two wordings of one fact stand in for each other, so each is also tried without twins."""
        facts, none = step.window.found.facts, frozenset[Fact]()
        twins = dict.fromkeys(facts, none) | twins_among(step.window.found.user)
        groups = (g for f in facts for g in (none, frozenset([f]), twins[f], twins[f] | {f}))
        trials = {group: step.without(group) for group in groups}
        shares = self.probabilities([trial.window for trial in trials.values()])
        scores = {g: trials[g].checked(own).score for g, own in zip(trials, shares, strict=True)}

        def effect(fact: Fact) -> float:
            return max(
                (scores[rest] - scores[rest | {fact}] for rest in (none, twins[fact])), key=abs
            )

        return [replace(fact, effect=effect(fact)) for fact in facts]

    def _step(self, response: Response, index: PassageIndex, claim: Claim, is_alone: bool) -> Step:
        def settled(label: str, score: float, *excerpts: Excerpt) -> CheckedSentence:
            start, end = claim.span.start, claim.span.end
            evidence = [excerpt.as_evidence() for excerpt in excerpts]
            return CheckedSentence(response.text[start:end], start, end, label, score, evidence, [])

        pause()
        if not claim.text:
            return settled(NO_CLAIM, 1.0) if claim.checkable else settled(NOT_CHECKED, 0.0)
        is_long = len(claim.text) > _LONGEST_CLAIM
        if is_long or not self.model.fits(tokenize("text"), tokenize(claim.text)):
            return settled(NOT_CHECKED, 0.0)
        if not (found := self.read(index, claim.text, claim.context, response.facts)):
            raise FactwiseError(_NO_SOURCES)
        gathered, window = found
        jargon = {word for fact in window.found.user for word in words_of(fact.text)}
        if not is_english(claim.text, jargon) or not is_english(gathered.text, jargon):
            return settled(NOT_CHECKED, 0.0)
        if is_copied(claim.text, gathered):
            return settled("entailment", 1.0, gathered.excerpts[0])
        if not claim.checkable:
            return settled(NOT_CHECKED, 0.0)
        return Pending(response, claim, gathered, window, is_alone)
