"""`Answerer`: the spans of a paragraph, or of many documents, that answer a question."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from factwise.errors import FactwiseError, excerpt
from factwise.pipelines.inputs import checked_question, checked_rows, checked_search
from factwise.pipelines.pipeline import Candidate, Pipeline, Window, fitting
from factwise.pipelines.predictor import Predictor
from factwise.runtime.logits import log_total, span_logits
from factwise.runtime.model import Logits
from factwise.text.tokens import tokenize
from factwise.text.windows import windows
from factwise.types import Answer, Question

WHOLE_CONTEXT_TOKENS = 400
WINDOW_TOKENS = 200


class AnswerPipeline(Pipeline[Question, Answer]):
    def windows_of(self, query: Question) -> list[Window]:
        question = tokenize(query.question)
        # Margins let an answer that starts in one window end in the next.
        margin = self.model.longest_span
        found = []
        for document in query.documents:
            tokens = tokenize(document.text())
            size = WHOLE_CONTEXT_TOKENS if len(tokens) <= WHOLE_CONTEXT_TOKENS else WINDOW_TOKENS
            for part in windows(tokens, size):
                for core, wide in fitting(self.model, tokens, question, part, margin):
                    window = self._window(
                        tokens.stretch(wide.start, wide.stop), question, query.facts
                    )
                    own = range(core.start - wide.start, core.stop - wide.start)
                    found.append(replace(window, core=own, document=document.name))
        if not found:
            raise FactwiseError(f"the documents for {excerpt(query.question)} are empty")
        return found

    def _choose(
        self, windows: list[Window], logits: list[Logits], top: int
    ) -> list[Candidate[Answer]]:
        longest = self.model.longest_span
        # Each choice rules out fewer than 1.5 * longest^2 spans, so these many always suffice.
        enough = 1 + (top - 1) * 2 * longest**2
        candidates = []
        for index, (window, own) in enumerate(zip(windows, logits, strict=True)):
            spans = span_logits(own[: len(window.first)], longest)[
                window.core.start : window.core.stop
            ]
            places = np.argsort(-spans, axis=None, kind="stable")[:enough]
            best = spans.ravel()[places]
            starts, ends = window.first.starts, window.first.ends
            taken: list[tuple[int, int]] = []
            for logit, place in zip(best.tolist(), places.tolist(), strict=True):
                if len(taken) == top + 1 or logit == -math.inf:
                    break
                first = window.core.start + place // longest
                last = first + place % longest
                if not _overlaps(starts[first], ends[last], taken):
                    taken.append((starts[first], ends[last]))
                    candidates.append((-logit, index, first, last))

        total = self._log_total(windows, logits)
        chosen_candidates: list[Candidate[Answer]] = []
        chosen: dict[str | None, list[tuple[int, int]]] = {}
        for negated, index, first, last in sorted(candidates):
            window = windows[index]
            start, end = window.first.starts[first], window.first.ends[last]
            if len(chosen_candidates) < top and not _overlaps(
                start, end, chosen.setdefault(window.document, [])
            ):
                chosen[window.document].append((start, end))
                score = min(1.0, math.exp(-negated - total))
                text, found = window.first.text[start:end], window.found
                answer = Answer(
                    text,
                    start,
                    end,
                    score,
                    window.document,
                    found.facts,
                    found.left_out,
                    score >= 0.1,
                )
                chosen_candidates.append(
                    Candidate(answer, window, partial(self._score, windows, index, first, last))
                )
        return chosen_candidates

    def _score(
        self, windows: list[Window], index: int, first: int, last: int, logits: Sequence[Logits]
    ) -> float:
        logit = float(logits[index][first, 0] + logits[index][last, 1])
        return min(1.0, math.exp(logit - self._log_total(windows, logits)))

    def _log_total(self, windows: list[Window], logits: Sequence[Logits]) -> float:
        """The softmax's denominator in the strongest window, where "no answer" has a logit of 0.

        One denominator keeps the order of logits, and a long text does not thin out the scores.
        """
        total = max(
            log_total(own[w.core.start : w.core.stop, 0]) + log_total(own[w.core.start :, 1])
            for w, own in zip(windows, logits, strict=True)
        )
        return (
            max(total, 0) + math.log1p(math.exp(-abs(total)))
            if self.model.config.abstains
            else total
        )


class Answerer(Predictor[Question, Answer]):
    """Answers questions with spans of the user's text. Make one with `Answerer.load`."""

    _task = "qa"
    _pipeline_class = AnswerPipeline

    def predict(
        self, question: str, context: str, *, facts: Sequence[str] = (), explain: bool = False
    ) -> Answer:
        """The best answer. `facts` are read for this call alone; `explain` sets their effects."""
        return next(
            self._pipeline.run([checked_question(question, context, facts)], explain=explain)
        )[0]

    def predict_many(
        self, rows: Iterable[Mapping[str, Any] | Sequence[Any]], *, explain: bool = False
    ) -> Iterator[Answer]:
        """Answer rows lazily, in batches and in order.

        A row is a mapping with `question`, `context` and optionally `facts`, or a tuple of them.
        """
        questions = checked_rows(rows, ("question", "context"), checked_question)
        return (answers[0] for answers in self._pipeline.run(questions, explain=explain))

    def rank(
        self,
        question: str,
        documents: Mapping[str, str],
        *,
        top: int = 5,
        facts: Sequence[str] = (),
        explain: bool = False,
    ) -> list[Answer]:
        """Up to `top` answers that do not overlap, best first, over documents given by name."""
        if not isinstance(top, int) or top < 1:
            raise FactwiseError(f"top must be a whole number of at least 1, not {excerpt(top)}")
        search = checked_search(question, documents, facts)
        return (
            next(self._pipeline.run([search], explain=explain, top=top)) if search.documents else []
        )


def _overlaps(start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    return any(start < other_end and other_start < end for other_start, other_end in spans)
