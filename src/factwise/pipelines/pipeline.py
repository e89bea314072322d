"""What both tasks share: reading windows with their facts, and the effects of facts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from factwise.errors import FactwiseError, excerpt
from factwise.pauses import pause
from factwise.retrieval.finder import (
    FactFinder,
    RetrievedFacts,
)
from factwise.retrieval.twins import twins_among
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.text.tokens import Tokens
from factwise.types import Answer, Fact, Verdict

# Rows are sorted by length, and held in memory, within a chunk of at most this size.
_CHUNK_ROWS = 512
_CHUNK_TOKENS = 100_000
_NOTICEABLE_EFFECT = 0.05

Query = TypeVar("Query")
Result = TypeVar("Result", Verdict, Answer)


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of a premise or document, read in one go. An answer must start in `core`."""

    first: Tokens
    second: Tokens
    found: RetrievedFacts
    core: range
    document: str | None = None
    thorough: bool = False

    def model_input(self) -> ModelInput:
        return ModelInput.of(self.first, self.second, self.found, thorough=self.thorough)


@dataclass(frozen=True, slots=True)
class Candidate(Generic[Result]):
    """A result, its window, and how to get its probability from the logits of all windows."""

    result: Result
    window: Window
    probability: Callable[[Sequence[Logits]], float]


class Pipeline(ABC, Generic[Query, Result]):
    def __init__(self, model: Model, finder: FactFinder) -> None:
        self.model = model
        self.finder = finder

    @abstractmethod
    def windows_of(self, query: Query) -> list[Window]: ...

    @abstractmethod
    def _choose(
        self, windows: list[Window], logits: list[Logits], top: int
    ) -> list[Candidate[Result]]:
        """The best results, at least one."""

    def _window(self, first: Tokens, second: Tokens, given: Sequence[str]) -> Window:
        found = readable(self.model, first, second, self.finder.find(first, second, given))
        return Window(first, second, found, range(len(first)))

    def run(
        self, queries: Iterable[Query | FactwiseError], *, explain: bool, top: int = 1
    ) -> Iterator[list[Result]]:
        for outcome in self.attempt(queries, explain=explain, top=top):
            if isinstance(outcome, FactwiseError):
                raise outcome
            yield outcome

    def attempt(
        self, queries: Iterable[Query | FactwiseError], *, explain: bool, top: int = 1
    ) -> Iterator[list[Result] | FactwiseError]:
        """As `run`, but a query's error takes the place of its results, and the rest go on."""
        for chunk in self._chunks(queries):
            inputs = [
                w.model_input() for windows in chunk if isinstance(windows, list) for w in windows
            ]
            logits = iter(self.model.predict(inputs))
            for windows in chunk:
                if isinstance(windows, FactwiseError):
                    yield windows
                    continue
                own = [next(logits) for _ in windows]
                candidates = self._choose(windows, own, top)
                yield (
                    self._explained(candidates, windows, own)
                    if explain
                    else [c.result for c in candidates]
                )

    def _chunks(
        self, queries: Iterable[Query | FactwiseError]
    ) -> Iterator[list[list[Window] | FactwiseError]]:
        chunk: list[list[Window] | FactwiseError] = []
        tokens = 0
        try:
            for query in queries:
                chunk.append(windows := self._windows_or_error(query))
                tokens += sum(len(w.first) for w in windows) if isinstance(windows, list) else 0
                if len(chunk) == _CHUNK_ROWS or tokens >= _CHUNK_TOKENS:
                    yield chunk
                    chunk, tokens = [], 0
        except FactwiseError:
            yield chunk  # The rows before a file's fault still get their results.
            raise
        yield chunk

    def _windows_or_error(self, query: Query | FactwiseError) -> list[Window] | FactwiseError:
        try:
            return query if isinstance(query, FactwiseError) else self.windows_of(query)
        except FactwiseError as error:
            return error

    def _explained(
        self, candidates: list[Candidate[Result]], windows: list[Window], logits: list[Logits]
    ) -> list[Result]:
        """Read each window again without each of its facts, all in one batch.

        Two wordings of one fact stand in for each other, so each is also tried without its twins.
        """
        asked = dict.fromkeys(fact for candidate in candidates for fact in candidate.result.facts)
        twins = twins_among([*dict.fromkeys(fact for w in windows for fact in w.found.user)])
        others = {fact: twins.get(fact, frozenset()) for fact in asked}
        groups = [g for f in asked for g in (frozenset([f]), others[f], others[f] | {f})]
        without = {group: list(logits) for group in groups}
        trials = [
            (group, i)
            for i, facts in enumerate(w.found.facts for w in windows)
            for group in without
            if not group.isdisjoint(facts)
        ]
        inputs = [
            replace(windows[i], found=windows[i].found.without(*group), thorough=True).model_input()
            for group, i in trials
        ]
        for (group, index), trial in zip(trials, self.model.predict(inputs), strict=True):
            without[group][index] = trial

        def with_effect(fact: Fact, candidate: Candidate[Result]) -> Fact:
            chance, rest = candidate.probability, others[fact]
            beside_twins = chance(logits) - chance(without[frozenset([fact])])
            alone = chance(without[rest]) - chance(without[rest | {fact}])
            is_masked = abs(alone) > 2 * abs(beside_twins) + _NOTICEABLE_EFFECT
            return replace(fact, effect=alone if is_masked else beside_twins)

        return [
            replace(
                candidate.result,
                facts=[with_effect(fact, candidate) for fact in candidate.result.facts],
            )
            for candidate in candidates
        ]


def readable(model: Model, first: Tokens, second: Tokens, found: RetrievedFacts) -> RetrievedFacts:
    """Without the facts that the model has no room for. Those of the user are counted."""
    pause()
    if found.user and not model.reads_user_facts:
        raise FactwiseError("this model was trained without knowledge and reads no facts")
    kept = set(model.readable(first, second, [fact.text for fact in found.user]))
    user = [fact for fact in found.user if fact.text in kept]
    return replace(found, user=user, left_out=found.left_out + len(found.user) - len(user))


def fitting(
    model: Model, first: Tokens, second: Tokens, part: range, margin: int = 0
) -> Iterator[tuple[range, range]]:
    """`part`, halved until each piece fits the model: the piece, and the piece with its margins."""
    wide = range(max(0, part.start - margin), min(len(first), part.stop + margin))
    if model.fits(first.stretch(wide.start, wide.stop), second):
        yield part, wide
    elif len(part) > 1:
        for half in (part[: len(part) // 2], part[len(part) // 2 :]):
            yield from fitting(model, first, second, half, min(margin, len(half) // 4))
    else:
        raise FactwiseError(
            f"{excerpt(second.text)} leaves this model no room to read the text; shorten it"
        )
