"""What both tasks share: loading, reading windows with their facts, and the effects of facts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar

from torch import Tensor

from factwise.errors import FactwiseError, excerpt
from factwise.files.places import PathArgument
from factwise.knowledge.facts import Fact
from factwise.knowledge.finder import (
    FactFinder,
    Found,
    KnowledgeArgument,
    open_background,
    open_knowledge,
)
from factwise.tasks.folder import load_model
from factwise.tasks.model import Model, Reading, Task, choose_device
from factwise.tasks.results import Answer, Verdict
from factwise.text.tokens import Tokens

MODELS_OWN_BACKGROUND = "default"

# Rows are sorted by length, and held in memory, within a chunk of at most this size.
_CHUNK_ROWS = 512
_CHUNK_TOKENS = 100_000

Query = TypeVar("Query")
Result = TypeVar("Result", Verdict, Answer)


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of a premise or document, read in one go. An answer must start in `core`."""

    first: Tokens
    second: Tokens
    found: Found
    core: range
    document: str | None = None

    def reading(self) -> Reading:
        return Reading.of(self.first, self.second, self.found)


@dataclass(frozen=True, slots=True)
class Choice(Generic[Result]):
    """A result, its window, and how to get its probability from the logits of all windows."""

    result: Result
    window: Window
    probability: Callable[[Sequence[Tensor]], float]


class Predictor(ABC, Generic[Query, Result]):
    _task: ClassVar[Task]

    def __init__(self, model: Model, finder: FactFinder) -> None:
        self._model = model
        self._finder = finder

    @classmethod
    def load(
        cls,
        model: PathArgument | None = None,
        *,
        kb: KnowledgeArgument = None,
        background: KnowledgeArgument = MODELS_OWN_BACKGROUND,
        device: str | None = None,
        exact: bool = False,
    ) -> Self:
        """Load a model.

        Args:
            model: A shipped model's name, or a model folder. Left out, the task's default.
            kb: The user's facts, which the model obeys.
            background: General knowledge, which the model weighs: a knowledge base, "wordnet",
                or "none" or `None` for none. Left out, the one that the model's config names.
            device: A torch device. Left out, a GPU if there is one.
            exact: Whether to compute without quantisation.
        """
        knowledge = open_knowledge(kb)
        loaded = load_model(
            cls._task if model is None else model,
            choose_device(device),
            task=cls._task,
            exact=exact,
        )
        own = background == MODELS_OWN_BACKGROUND
        general = open_background(loaded.config.background if own else background)
        return cls(loaded, FactFinder(knowledge, general, loaded.config.background_facts))

    @abstractmethod
    def _windows(self, query: Query) -> list[Window]: ...

    @abstractmethod
    def _choose(
        self, windows: list[Window], logits: list[Tensor], top: int
    ) -> list[Choice[Result]]:
        """The best results, at least one."""

    def _window(self, first: Tokens, second: Tokens, given: Sequence[str]) -> Window:
        found = self._finder.find(first.words, second.words, given)
        if found.user and not self._model.reads_user_facts:
            raise FactwiseError("this model was trained without knowledge and reads no facts")
        return Window(first, second, found, range(len(first)))

    def _run(
        self, queries: Iterable[Query | FactwiseError], *, explain: bool, top: int = 1
    ) -> Iterator[list[Result]]:
        for outcome in self._attempt(queries, explain=explain, top=top):
            if isinstance(outcome, FactwiseError):
                raise outcome
            yield outcome

    def _attempt(
        self, queries: Iterable[Query | FactwiseError], *, explain: bool, top: int = 1
    ) -> Iterator[list[Result] | FactwiseError]:
        """As `_run`, but a query's error takes the place of its results, and the rest go on."""
        for chunk in self._chunks(queries):
            readings = [
                w.reading() for windows in chunk if isinstance(windows, list) for w in windows
            ]
            logits = iter(self._model.infer(readings))
            for windows in chunk:
                if isinstance(windows, FactwiseError):
                    yield windows
                    continue
                own = [next(logits) for _ in windows]
                choices = self._choose(windows, own, top)
                yield (
                    self._explained(choices, windows, own)
                    if explain
                    else [c.result for c in choices]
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
            return query if isinstance(query, FactwiseError) else self._windows(query)
        except FactwiseError as error:
            return error

    def _explained(
        self, choices: list[Choice[Result]], windows: list[Window], logits: list[Tensor]
    ) -> list[Result]:
        """Read each window again without each of its facts, all in one batch."""
        asked = dict.fromkeys(fact for choice in choices for fact in choice.result.facts)
        trials = [
            (fact, i) for i, w in enumerate(windows) for fact in w.found.facts if fact in asked
        ]
        readings = [
            replace(windows[i], found=windows[i].found.without(f)).reading() for f, i in trials
        ]
        without = {fact: list(logits) for fact in asked}
        for (fact, index), trial in zip(trials, self._model.infer(readings), strict=True):
            without[fact][index] = trial

        def with_effect(fact: Fact, choice: Choice[Result]) -> Fact:
            return replace(
                fact, effect=choice.probability(logits) - choice.probability(without[fact])
            )

        return [
            replace(
                choice.result, facts=[with_effect(fact, choice) for fact in choice.result.facts]
            )
            for choice in choices
        ]


def checked_rows(
    rows: Iterable[object], names: tuple[str, str], check: Callable[..., Query]
) -> Iterator[Query]:
    """Rows given in Python: mappings with these two names, or tuples, each with optional facts."""
    for number, row in enumerate(rows, start=1):
        try:
            if isinstance(row, Mapping):
                query = check(*map(row.get, (*names, "facts")))
            elif isinstance(row, tuple | list) and len(row) in (2, 3):
                query = check(*row)
            else:
                raise FactwiseError(f"expected {' and '.join(names)}, not {excerpt(row)}")
        except FactwiseError as error:
            raise FactwiseError(f"row {number}: {error}") from None
        yield query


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
