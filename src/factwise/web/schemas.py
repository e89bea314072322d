"""The shapes of replies, for the OpenAPI description. Results have theirs in `types.py`."""

from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from factwise.curation.results import FindingKind, SuggestionKind
from factwise.types import Evidence, Fact

Result = TypeVar("Result")


class Refusal(BaseModel):
    error: str


class Warned(BaseModel):
    warnings: list[str] = Field([], description="The request's fields that were ignored, if any.")


class Results(Warned, Generic[Result]):
    results: list[Result | Refusal]


class Stored(Warned):
    id: int
    text: str
    source: str


class Added(Stored):
    present: bool = Field(False, description="There, and true, if it was stored already.")


class Listed(Stored):
    hidden: bool


class FactPage(Warned):
    facts: list[Listed]
    more: bool
    total: int


class Removed(Warned):
    removed: int


class Restored(Warned):
    restored: int


class FactSource(BaseModel):
    name: str
    facts: int


class FactSources(Warned):
    sources: list[FactSource]


class Imported(Warned):
    added: int
    present: int
    skipped: dict[str, int]
    removed: int = Field(0, description="Only with `replace`.")


class Preview(Imported):
    format: str
    columns: list[str]
    chosen: dict[str, str] = Field(description="The column that is read for each role.")
    sample: list[str]
    source: str
    stored: int = Field(description="How many facts that source has now.")


class Uploaded(Warned):
    id: str
    name: str
    words: int
    pages: int | None
    problems: list[str] = Field(description="The parts that could not be read.")


class ServedDocuments(Warned):
    names: list[str]
    total: int
    problems: list[str] = Field(description="The files and pages that could not be read.")


class Dismissible(BaseModel):
    key: str = Field(description="For `POST /v1/dismissed`.")


class Suggestion(Dismissible):
    text: str
    kind: SuggestionKind
    term: str
    evidence: Evidence


class Unexplained(Dismissible):
    term: str
    count: int
    evidence: Evidence


class Suggested(Warned):
    suggestions: list[Suggestion]
    unexplained: list[Unexplained]
    known: int = Field(description="How many were left out as stored, hidden or dismissed.")


class Conflict(Dismissible):
    kind: FindingKind
    facts: list[Fact]
    score: float
    term: str | None


class Conflicts(Warned):
    conflicts: list[Conflict]
    facts: int = Field(description="How many were compared.")
    unjudged: int = Field(description="The unlikelier pairs, which the model did not read.")
