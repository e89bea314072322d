"""The values that pass between the parts of the package."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

Task = Literal["nli", "qa"]


LABELS = ("entailment", "neutral", "contradiction")
NO_CLAIM, NOT_CHECKED = "no_claim", "not_checked"


USER_SOURCE = "user"


@dataclass(frozen=True, slots=True)
class Fact:
    """A statement that a model can read.

    `id` is its number in the knowledge base that holds it, and `None` for a fact passed with a
    call. `effect` is set by `explain=True`: the prediction's probability, less its probability
    with this fact left out. Where another wording of it would stand in, that is left out too.
    """

    id: int | None
    text: str
    source: str
    effect: float | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """`documents`, by name, stand in place of the premise."""

    premise: str
    hypothesis: str
    facts: tuple[str, ...] = ()
    label: str | None = None
    documents: Mapping[str, Any] | None = None


Metric = Literal["squad", "squad2", "triviaqa"]


@dataclass(frozen=True, slots=True)
class Document:
    """A text, or a way to read one only when needed, as TriviaQA's evidence is gigabytes."""

    content: str | Callable[[], str]
    name: str | None = None

    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content()


@dataclass(frozen=True, slots=True)
class Question:
    """`span` is the first answer's place in the only document, where the file gives one.

    `span_fault` says why an offset that it gives cannot be trusted. A question without `answers`
    is unlabelled, unless the file marks it `unanswerable`.
    """

    question: str
    documents: tuple[Document, ...]
    facts: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    span: tuple[int, int] | None = None
    span_fault: str | None = None
    metric: Metric = "squad"
    unanswerable: bool = False


Example = Pair | Question


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `text[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Evidence:
    """`text` is the document's `[start:end]`. `page` and `line` count from 1, where it has them.

    `lead` introduces the list that holds the text, or is the question that it answers.
    """

    document: str | None
    start: int
    end: int
    text: str
    page: int | None
    line: int | None
    lead: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    """`evidence` is the stretch of the premise that decided, and `facts` were read with it.

    `source` says where that is, if the premise was documents with names.
    """

    label: str
    probabilities: dict[str, float]
    evidence: Span
    facts: list[Fact]
    facts_left_out: int
    source: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """`answer` is `context[start:end]`. Unless it is `found`, it is only the nearest guess.

    It stands in `sentence`, which begins at `sentence_start`. `line` and `page` count from 1, and
    are `None` where the document has none.
    """

    answer: str
    start: int
    end: int
    score: float
    document: str | None
    facts: list[Fact]
    facts_left_out: int
    found: bool = True
    sentence: str = ""
    sentence_start: int = 0
    line: int | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True)
class CheckedSentence:
    """`text` is the response's `[start:end]`. `score` is higher the better it is supported.

    `label` is one of `LABELS`, `NO_CLAIM` or `NOT_CHECKED`. The best `evidence` comes first.
    """

    text: str
    start: int
    end: int
    label: str
    score: float
    evidence: list[Evidence]
    facts: list[Fact]

    @property
    def supported(self) -> bool:
        return self.label in ("entailment", NO_CLAIM)


@dataclass(frozen=True, slots=True)
class Report:
    """A response is `supported` if all of its sentences are; `score` is the lowest of theirs."""

    supported: bool
    score: float
    sentences: list[CheckedSentence]

    @classmethod
    def of(cls, sentences: Iterable[CheckedSentence]) -> "Report":
        own = list(sentences)
        return cls(all(s.supported for s in own), min((s.score for s in own), default=1.0), own)


def as_json(result: Verdict | Answer | CheckedSentence | Report) -> dict[str, Any]:
    fields = {name: getattr(result, name) for name in result.__slots__}
    if isinstance(result, Report):
        return {**fields, "sentences": list(map(as_json, result.sentences))}
    if isinstance(result, CheckedSentence):
        fields["evidence"] = list(map(asdict, result.evidence))
    if isinstance(result, Verdict):
        fields["evidence"] = asdict(fields.pop("source") or result.evidence)
    return {**fields, "facts": [fact_json(fact) for fact in result.facts]}


def fact_json(fact: Fact) -> dict[str, object]:
    fields: dict[str, object] = {"id": fact.id, "text": fact.text, "source": fact.source}
    return fields if fact.effect is None else {**fields, "effect": fact.effect}
