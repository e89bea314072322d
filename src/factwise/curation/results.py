"""What suggesting and reviewing give. An item's `key` stays the same from run to run."""

from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Literal

from factwise.knowledge.writes import hidden_key
from factwise.types import Evidence, Fact, fact_json

SuggestionKind = Literal["acronym", "definition", "alias", "glossary"]
FindingKind = Literal["contradiction", "repeat", "senses"]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`text` is the fact to store, and `evidence` the quotation that it comes from."""

    text: str
    kind: SuggestionKind
    term: str
    evidence: Evidence

    @property
    def key(self) -> str:
        return _key("suggestion", self.text)


@dataclass(frozen=True, slots=True)
class Unexplained:
    """A term that the documents use `count` times, first in `evidence`."""

    term: str
    count: int
    evidence: Evidence

    @property
    def key(self) -> str:
        return _key("unexplained", self.term)


@dataclass(frozen=True, slots=True)
class Suggestions:
    """`known` counts the facts that are left out, as already stored, hidden or dismissed."""

    facts: list[Suggestion]
    unexplained: list[Unexplained]
    known: int


@dataclass(frozen=True, slots=True)
class Finding:
    """`term` is the one with several senses. `score` is the model's, or 1 if wording decided."""

    kind: FindingKind
    facts: list[Fact]
    score: float = 1.0
    term: str | None = None

    @property
    def key(self) -> str:
        return _key(self.kind, *(fact.text for fact in self.facts))


@dataclass(frozen=True, slots=True)
class Review:
    """Among so many `facts`, the model `judged` the likeliest pairs and left some `unjudged`."""

    findings: list[Finding]
    facts: int
    judged: int
    unjudged: int


def as_json(item: Suggestion | Unexplained | Finding) -> dict[str, object]:
    fields = {**asdict(item), "key": item.key}
    if isinstance(item, Finding):
        fields["facts"] = [fact_json(fact) for fact in item.facts]
    return fields


def _key(kind: str, *texts: str) -> str:
    joined = "\n".join(sorted(map(hidden_key, texts)))
    return f"{kind}:{sha256(joined.encode(errors='replace')).hexdigest()[:24]}"
