"""`Entailer`: does a premise, or a whole document, entail a claim?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from factwise.errors import FactwiseError
from factwise.pipelines.checking.claims import claims_of
from factwise.pipelines.checking.excerpts import Excerpt
from factwise.pipelines.checking.reading import EvidenceReader
from factwise.pipelines.inputs import checked_pair, checked_rows
from factwise.pipelines.pipeline import Candidate, Pipeline, Window
from factwise.pipelines.predictor import Predictor
from factwise.retrieval.index import index_of
from factwise.retrieval.passages import evidence_text
from factwise.retrieval.search_terms import search_terms
from factwise.runtime.logits import softmax
from factwise.runtime.model import Logits
from factwise.text.citations import without_citations
from factwise.text.tokens import Tokens, has_token, tokenize
from factwise.types import LABELS, Evidence, Pair, Span, Verdict

WHOLE_PREMISE_TOKENS = 200
_WHOLE_PREMISE_CHARACTERS = 20 * WHOLE_PREMISE_TOKENS
_ENTAILMENT, _CONTRADICTION = LABELS.index("entailment"), LABELS.index("contradiction")


@dataclass(frozen=True, slots=True, kw_only=True)
class _PremiseWindow(Window):
    span: Span
    source: Evidence | None = None


class EntailmentPipeline(Pipeline[Pair, Verdict]):
    def windows_of(self, query: Pair) -> list[Window]:
        """A short premise is one window. A longer one has one for each sentence of the claim."""
        claim = without_citations(query.hypothesis)
        claim = claim if has_token(claim) else query.hypothesis
        first, second = _whole(query), tokenize(claim)
        if first and self.model.fits(first, second):
            found, whole = self._window(first, second, query.facts).found, len(query.premise)
            return [_PremiseWindow(first, second, found, range(len(first)), span=Span(0, whole))]
        parts = [(part.text, part.context) for part in claims_of(claim) if part.text]
        return [self._searched(query, *part) for part in (parts if parts[1:] else [(claim, "")])]

    def _searched(self, query: Pair, claim: str, context: str) -> Window:
        index = index_of(query.documents or query.premise)
        read = EvidenceReader(self.model, self.finder).read(index, claim, context, query.facts)
        if not read:
            raise FactwiseError("the premise holds nothing but markup; give its text")
        gathered, own = read
        source = _trimmed(gathered.excerpts[0], claim).as_evidence()
        span = Span(source.start, source.end)
        return _PremiseWindow(
            own.first, own.second, own.found, own.core, thorough=True, span=span, source=source
        )

    def _choose(
        self, windows: list[Window], logits: list[Logits], top: int
    ) -> list[Candidate[Verdict]]:
        index, probabilities = _weakest(logits)
        window, label = windows[index], probabilities.index(max(probabilities))
        assert isinstance(window, _PremiseWindow)
        verdict = Verdict(
            LABELS[label],
            dict(zip(LABELS, probabilities, strict=True)),
            window.span,
            window.found.facts,
            window.found.left_out,
            window.source if window.source and window.source.document else None,
        )
        return [Candidate(verdict, window, lambda logits: _weakest(logits)[1][label])]


class Entailer(Predictor[Pair, Verdict]):
    """Judges claims. Make one with `Entailer.load`."""

    _task = "nli"
    _pipeline_class = EntailmentPipeline

    def predict(
        self, premise: str, hypothesis: str, *, facts: Sequence[str] = (), explain: bool = False
    ) -> Verdict:
        """Judge one pair. `facts` are read for this call alone; `explain` sets their effects."""
        return next(
            self._pipeline.run([checked_pair(premise, hypothesis, facts)], explain=explain)
        )[0]

    def predict_many(
        self, rows: Iterable[Mapping[str, Any] | Sequence[Any]], *, explain: bool = False
    ) -> Iterator[Verdict]:
        """Judge rows lazily, in batches and in order.

        A row is a mapping with `premise`, `hypothesis` and optionally `facts`, or a tuple of them.
        """
        pairs = checked_rows(rows, ("premise", "hypothesis"), checked_pair)
        return (verdicts[0] for verdicts in self._pipeline.run(pairs, explain=explain))


def _whole(query: Pair) -> Tokens | None:
    """A short premise. One of several lines may be a table or a list, and is read as such."""
    premise = query.premise
    if query.documents or len(premise) > _WHOLE_PREMISE_CHARACTERS:
        return None
    if len(tokens := tokenize(premise)) > WHOLE_PREMISE_TOKENS:
        return None
    if "\n" not in premise.strip():
        return tokens
    return tokenize(evidence_text(index_of(premise).passages)) or tokens


def _trimmed(excerpt: Excerpt, claim: str) -> Excerpt:
    """Without the sentences at its ends that were read only for being near."""
    terms, passage = set(search_terms(claim)), excerpt.passage
    sharing = [
        number
        for number in range(excerpt.first, excerpt.stop)
        if terms.intersection(search_terms(Excerpt(passage, number, number + 1).body))
    ]
    return Excerpt(passage, sharing[0], sharing[-1] + 1).in_context() if sharing else excerpt


def _weakest(logits: Sequence[Logits]) -> tuple[int, list[float]]:
    """A claim of several sentences is contradicted if any is, and entailed only if all are."""
    shares = softmax(np.stack(logits))  # [windows, 3]
    labels = shares.argmax(axis=1)
    index = min(
        range(len(shares)),
        key=lambda n: (
            labels[n] != _CONTRADICTION,
            labels[n] == _ENTAILMENT,
            shares[n, _ENTAILMENT],
        ),
    )
    return index, shares[index].tolist()
