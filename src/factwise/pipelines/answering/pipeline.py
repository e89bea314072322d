"""The pipeline for questions: find excerpts, read them with their facts, and rank their spans."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import cast

from factwise.artifacts.config import PretrainedConfig
from factwise.errors import FactwiseError, excerpt
from factwise.pipelines.answering.confidence import (
    FOUND_SCORE,
    FOUND_SHARE,
    calibrated,
    share_of,
    signs_of,
)
from factwise.pipelines.answering.excerpts import excerpts_for
from factwise.pipelines.answering.glosses import glossed, glosses_for, linked_terms
from factwise.pipelines.answering.glossing_model import GlossingModel
from factwise.pipelines.answering.spans import ExcerptWindow, answer_at, best_spans, tokens_of
from factwise.pipelines.answering.wording import (
    description_in,
    names_in,
    well_formed,
    with_capitals,
)
from factwise.pipelines.pipeline import Candidate, Pipeline, Window, fitting
from factwise.pipelines.reranker import default_reranker
from factwise.retrieval.finder import FactFinder
from factwise.retrieval.index import PassageIndex, index_of
from factwise.retrieval.passages import Passage
from factwise.retrieval.search_terms import search_terms
from factwise.runtime.model import Logits, Model
from factwise.runtime.refinement.reading import ReadingModel
from factwise.text.tokens import tokenize
from factwise.types import Answer, Question

# How many excerpts are read, if a reranker chose them and if BM25 alone did.
_RERANKED_EXCERPTS, _SEARCHED_EXCERPTS = 3, 8


@dataclass(frozen=True, slots=True)
class Search:
    """A question over sources that are indexed, for about `top` answers."""

    question: str
    index: PassageIndex
    facts: tuple[str, ...] = ()
    top: int = 1


class AnswerPipeline(Pipeline[Question | Search, Answer]):
    def __init__(self, model: Model, finder: FactFinder) -> None:
        super().__init__(GlossingModel(model) if isinstance(model, ReadingModel) else model, finder)
        config = model.config
        # Other models download no reranker, and have scores of their own.
        self._reranks = isinstance(config, PretrainedConfig) and config.first_token_abstains

    def windows_of(self, query: Question | Search) -> list[Window]:
        search = query if isinstance(query, Search) else _search_of(query)
        question = self._resolved(replace(search, question=well_formed(search.question)))
        tokens = tokenize(question)
        excerpts = excerpts_for(
            search.index,
            question,
            [fact.text for fact in self.finder.about(tokens, search.facts)],
            partial(self._relevance, question, search.facts) if self._reranks else None,
            least=search.top,
            most=max(search.top, _RERANKED_EXCERPTS if self._reranks else _SEARCHED_EXCERPTS),
        )
        if not excerpts:
            raise FactwiseError(f"the documents for {excerpt(search.question)} are empty")
        return [window for own in excerpts for window in self._windows(own, question, search.facts)]

    def _resolved(self, search: Search) -> str:
        """ "Who owns the service that failed?" as "Who owns Hermes?", if facts tell of services."""
        if not (described := description_in(search.question)):
            return search.question
        kind = set(search_terms(described.kind))
        facts = self.finder.about(tokenize(described.kind), search.facts)
        if not any(kind.intersection(search_terms(fact.text)) for fact in facts):
            return search.question
        inner = replace(search, question=described.question, top=1)
        (thing,) = next(self.run([inner], explain=False))
        name = set(search_terms(thing.answer))
        is_explained = any(name and name <= set(search_terms(fact.text)) for fact in thing.facts)
        named = f"{described.rest} {' '.join(thing.answer.split())}?"
        return named if thing.found and is_explained else search.question

    def _relevance(
        self, question: str, given: Sequence[str], passages: Sequence[Passage]
    ) -> list[float]:
        second, own = tokenize(question), FactFinder(self.finder.kb)
        texts: dict[str, dict[int, str]] = defaultdict(dict)
        for number, first in enumerate(map(tokens_of, passages)):
            facts = [fact.text for fact in own.find(first, second, given).user]
            glosses = glosses_for(first, second, facts)
            asked = glossed(second, glosses.question).tokens.text
            texts[asked][number] = glossed(first, glosses.passage).tokens.text
        scores: dict[int, float] = {}
        for asked, group in texts.items():
            scores.update(
                zip(group, default_reranker().scores(asked, [*group.values()]), strict=True)
            )
        return [scores[number] for number in range(len(passages))]

    def _windows(self, own: Passage, question: str, given: Sequence[str]) -> Iterator[Window]:
        tokens = tokens_of(own)
        second = tokenize(with_capitals(question, [tokens.text, *given], self._is_name))
        unnamed = (names := names_in(second.text)) and names - set(search_terms(tokens.text))
        # Margins let an answer that starts in one window end in the next.
        whole, margin = range(len(tokens)), self.model.longest_span
        for core, wide in fitting(self.model, tokens, second, whole, margin):
            first = tokens.stretch(wide.start, wide.stop)
            found = self._window(first, second, given).found
            linked = linked_terms(
                first, second, [fact.text for fact in found.user] if unnamed else []
            )
            yield ExcerptWindow(
                first,
                second,
                found,
                range(core.start - wide.start, core.stop - wide.start),
                own.document,
                excerpt=own,
                lacks_a_name=bool(unnamed - linked),
            )

    def _is_name(self, word: str) -> bool:
        return isinstance(self.model, GlossingModel) and self.model.is_name(word)

    def _choose(
        self, windows: list[Window], logits: list[Logits], top: int
    ) -> list[Candidate[Answer]]:
        own = cast("list[ExcerptWindow]", windows)
        score_of = self._scorer(own, logits)
        spans = [
            (number, span)
            for number, window in enumerate(own)
            for span in islice(best_spans(window, logits[number], self.model.longest_span), top + 1)
        ]
        chosen: list[Candidate[Answer]] = []
        for number, span in sorted(spans, key=lambda entry: -score_of(*entry)):
            window, score = own[number], score_of(number, span)
            answer = answer_at(window, span, score, found=self._is_found(window, score))
            if not any(_overlap(answer, other.result) for other in chosen):
                chosen.append(Candidate(answer, window, partial(self._rescored, own, number, span)))
            if len(chosen) == top:
                break
        return chosen

    def _scorer(
        self, windows: list[ExcerptWindow], logits: Sequence[Logits]
    ) -> Callable[[int, range], float]:
        """From the number of a window, and a span in it, to the span's score."""
        if self._reranks:
            return lambda number, span: calibrated(signs_of(windows[number], logits[number], span))
        total = max(map(ExcerptWindow.log_total, windows, logits))
        abstains = self.model.config.abstains
        return lambda number, span: share_of(logits[number], span, total, abstains=abstains)

    def _rescored(
        self, windows: list[ExcerptWindow], number: int, span: range, logits: Sequence[Logits]
    ) -> float:
        return self._scorer(windows, logits)(number, span)

    def _is_found(self, window: ExcerptWindow, score: float) -> bool:
        if self._reranks:
            return score >= FOUND_SCORE
        # These models point at something in almost any text, even one with no word of the question.
        asked = set(search_terms(window.second.text))
        read = " ".join([window.first.text, *(fact.text for fact in window.found.user)])
        is_apart = bool(asked) and asked.isdisjoint(search_terms(read))
        return score >= FOUND_SHARE and not (window.lacks_a_name or is_apart)


def _search_of(question: Question) -> Search:
    first, *others = documents = question.documents
    if first.name is None and not others:
        return Search(question.question, index_of(first.text()), question.facts)
    named = {own.name or str(number): own.text() for number, own in enumerate(documents)}
    return Search(question.question, index_of(named), question.facts)


def _overlap(one: Answer, other: Answer) -> bool:
    return one.document == other.document and one.start < other.end and other.start < one.end
