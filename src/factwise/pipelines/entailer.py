"""`Entailer`: does a premise, or a whole document, entail a claim?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from factwise.pipelines.inputs import checked_pair, checked_rows
from factwise.pipelines.pipeline import Candidate, Pipeline, Window, fitting
from factwise.pipelines.predictor import Predictor
from factwise.runtime.logits import softmax
from factwise.runtime.model import Logits
from factwise.text.relevance import relevance
from factwise.text.tokens import Tokens, tokenize, words_of
from factwise.text.windows import sentences, windows
from factwise.types import LABELS, Pair, Span, Verdict

WHOLE_PREMISE_TOKENS = 200
# So many of a document's sentences, the most relevant, are also read with each neighbour.
_READ_WITH_NEIGHBOURS = 3
# A window entails for the document if it has this share of the best relevance, or is this sure.
_RELEVANT_SHARE = 0.5
_SURE = 0.98

_ENTAILMENT, _NEUTRAL = LABELS.index("entailment"), LABELS.index("neutral")


class EntailmentPipeline(Pipeline[Pair, Verdict]):
    def windows_of(self, query: Pair) -> list[Window]:
        premise, hypothesis = tokenize(query.premise), tokenize(query.hypothesis)
        whole = len(premise) <= WHOLE_PREMISE_TOKENS
        parts = [range(len(premise))] if whole else _sentence_parts(premise, hypothesis)
        return [
            self._window(premise.stretch(piece.start, piece.stop), hypothesis, query.facts)
            for part in parts
            for piece, _ in fitting(self.model, premise, hypothesis, part)
        ]

    def _choose(
        self, windows: list[Window], logits: list[Logits], top: int
    ) -> list[Candidate[Verdict]]:
        closeness = _closeness(windows)

        def decide(logits: Sequence[Logits]) -> tuple[int, list[float]]:
            probabilities = softmax(np.stack(logits)).tolist()
            index = _deciding(probabilities, closeness)
            return index, probabilities[index]

        index, probabilities = decide(logits)
        window, label = windows[index], probabilities.index(max(probabilities))
        whole = Span(0, len(window.first.text))
        verdict = Verdict(
            LABELS[label],
            dict(zip(LABELS, probabilities, strict=True)),
            whole if len(windows) == 1 else Span(window.first.starts[0], window.first.ends[-1]),
            window.found.facts,
            window.found.left_out,
        )
        return [Candidate(verdict, window, lambda logits: decide(logits)[1][label])]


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


def _sentence_parts(premise: Tokens, hypothesis: Tokens) -> list[range]:
    parts = [
        sentence[piece.start : piece.stop]
        for sentence in sentences(premise)
        for piece in windows(premise.stretch(sentence.start, sentence.stop), WHOLE_PREMISE_TOKENS)
    ]
    scores = relevance([premise.words[part.start : part.stop] for part in parts], hypothesis.words)
    best = sorted(range(len(parts)), key=lambda index: -scores[index])[:_READ_WITH_NEIGHBOURS]
    lefts = sorted(
        {left for index in best for left in (index - 1, index) if 0 <= left < len(parts) - 1}
    )
    return parts + [range(parts[left].start, parts[left + 1].stop) for left in lefts]


def _closeness(windows: list[Window]) -> list[float]:
    """Each window's relevance to the claim. A user's fact lends a window its words."""
    if len(windows) == 1:
        return [1.0]
    bridges = [[words_of(fact.text) for fact in window.found.user] for window in windows]
    return relevance([window.first.words for window in windows], windows[0].second.words, bridges)


def _deciding(probabilities: list[list[float]], closeness: list[float]) -> int:
    """One window that entails is enough. Else the most relevant decides, not the most contrary.

    Models call unrelated sentences contradictions, and a long document has many of those.
    """
    relevant = _RELEVANT_SHARE * max(closeness)
    entailing = [
        index
        for index, own in enumerate(probabilities)
        if own[_ENTAILMENT] >= _SURE
        or (own[_ENTAILMENT] == max(own) and closeness[index] >= relevant)
    ]
    if entailing:
        return max(
            entailing, key=lambda i: (closeness[i] >= relevant, probabilities[i][_ENTAILMENT])
        )
    return max(range(len(closeness)), key=lambda i: (closeness[i], probabilities[i][_NEUTRAL]))
