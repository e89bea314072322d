"""A sentence that has its evidence, and waits for the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from factwise.pipelines.checking.claims import Claim
from factwise.pipelines.checking.evidence import Gathered
from factwise.pipelines.checking.scorer import shipped_scorer
from factwise.pipelines.checking.wording import Wording, wording_of
from factwise.pipelines.inputs import Response
from factwise.pipelines.pipeline import Window
from factwise.types import CheckedSentence, Fact

# What lacks this share of a claim's terms, and settles nothing, is not shown as evidence.
_UNRELATED = 0.75


@dataclass(frozen=True)
class Pending:
    """`is_alone` says that its response makes no other claim."""

    response: Response
    claim: Claim
    gathered: Gathered
    window: Window
    is_alone: bool

    @cached_property
    def wording(self) -> Wording:
        facts = [fact.text for fact in self.window.found.user]
        return wording_of(self.claim.text, self.gathered, [*facts, self.response.question])

    def without(self, facts: Iterable[Fact]) -> "Pending":
        return replace(self, window=replace(self.window, found=self.window.found.without(*facts)))

    def checked(self, probabilities: Sequence[float]) -> CheckedSentence:
        score = shipped_scorer().score(probabilities, self.wording, is_alone=self.is_alone)
        _, neutral, contradiction = probabilities
        label = "contradiction" if contradiction > neutral else "neutral"
        if score >= self.response.threshold and not self.wording.is_altered:
            label = "entailment"
        is_elsewhere = label == "neutral" and self.wording.features["unread_share"] > _UNRELATED
        evidence = [] if is_elsewhere else [own.as_evidence() for own in self.gathered.excerpts]
        start, end, facts = self.claim.span.start, self.claim.span.end, self.window.found.facts
        return CheckedSentence(
            self.response.text[start:end], start, end, label, score, evidence, facts
        )
