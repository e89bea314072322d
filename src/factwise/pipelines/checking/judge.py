"""From a response's claims to its checked sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from factwise.errors import FactwiseError
from factwise.pauses import pause
from factwise.pipelines.checking.claims import Claim, claims_of
from factwise.pipelines.checking.evidence import Gathered
from factwise.pipelines.checking.excerpts import Excerpt
from factwise.pipelines.checking.reading import EvidenceReader
from factwise.pipelines.checking.scorer import shipped_scorer
from factwise.pipelines.checking.wording import Wording, is_copied, wording_of
from factwise.pipelines.inputs import Response
from factwise.pipelines.pipeline import Window
from factwise.retrieval.index import PassageIndex, index_of
from factwise.runtime.logits import softmax
from factwise.text.language import is_english
from factwise.text.tokens import tokenize, words_of
from factwise.types import NO_CLAIM, NOT_CHECKED, CheckedSentence

# What lacks this share of a claim's terms, and settles nothing, is not shown as evidence.
_UNRELATED = 0.75
_NO_SOURCES = "the sources are empty; give the text to check against"
_LONGEST_CLAIM = 2_000


@dataclass(frozen=True, slots=True)
class Pending:
    """A sentence that waits for the model. It is one of so many `claims` in its response."""

    response: Response
    claim: Claim
    claims: int
    gathered: Gathered
    window: Window
    wording: Wording

    def checked(self, probabilities: Sequence[float]) -> CheckedSentence:
        score = shipped_scorer().score(probabilities, self.wording, self.claims)
        _, neutral, contradiction = probabilities
        label = "contradiction" if contradiction > neutral else "neutral"
        if score >= self.response.threshold and not self.wording.is_altered:
            label = "entailment"
        is_elsewhere = label == "neutral" and self.wording.features["unread_share"] > _UNRELATED
        evidence = [] if is_elsewhere else [own.as_evidence() for own in self.gathered.excerpts]
        span = self.claim.span
        text, facts = self.response.text[span.start : span.end], self.window.found.facts
        return CheckedSentence(text, span.start, span.end, label, score, evidence, facts)


Step = Pending | CheckedSentence


class Judge(EvidenceReader):
    def steps(self, response: Response) -> Iterator[Step]:
        """Each sentence in order, already checked if it needs no model."""
        index = index_of(response.sources)
        if not index.passages:
            raise FactwiseError(_NO_SOURCES)
        claims = claims_of(response.text, response.question)
        count = sum(bool(claim.text) for claim in claims)
        return (self._step(response, index, claim, count) for claim in claims)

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
        sentence, found = step.checked(probabilities), step.window.found
        if not step.response.explain:
            return sentence
        trials = self.probabilities(
            [replace(step.window, found=found.without(f)) for f in found.facts]
        )
        facts = [
            replace(fact, effect=sentence.score - step.checked(trial).score)
            for fact, trial in zip(found.facts, trials, strict=True)
        ]
        return replace(sentence, facts=facts)

    def _step(self, response: Response, index: PassageIndex, claim: Claim, count: int) -> Step:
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
        facts = [fact.text for fact in window.found.user]
        jargon = {word for fact in facts for word in words_of(fact)}
        if not is_english(claim.text, jargon) or not is_english(gathered.text, jargon):
            return settled(NOT_CHECKED, 0.0)
        if is_copied(claim.text, gathered):
            return settled("entailment", 1.0, gathered.excerpts[0])
        if not claim.checkable:
            return settled(NOT_CHECKED, 0.0)
        wording = wording_of(claim.text, gathered, [*facts, response.question])
        return Pending(response, claim, count, gathered, window, wording)
