"""What predictions return."""

from dataclasses import asdict, dataclass
from typing import Any

from factwise.knowledge.facts import Fact, fact_json


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `text[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Verdict:
    """`evidence` is the stretch of the premise that decided, and `facts` were read with it."""

    label: str
    probabilities: dict[str, float]
    evidence: Span
    facts: list[Fact]
    facts_left_out: int


@dataclass(frozen=True, slots=True)
class Answer:
    """`answer` is `context[start:end]`. A low `score` means that the text holds no answer."""

    answer: str
    start: int
    end: int
    score: float
    document: str | None
    facts: list[Fact]
    facts_left_out: int


def as_json(result: Verdict | Answer) -> dict[str, Any]:
    fields = {name: getattr(result, name) for name in result.__slots__}
    if isinstance(result, Verdict):
        fields["evidence"] = asdict(result.evidence)
    return {**fields, "facts": [fact_json(fact) for fact in result.facts]}
