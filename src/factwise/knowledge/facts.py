"""A fact as users see it, and as importers hand it to the store."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

USER_SOURCE = "user"


@dataclass(frozen=True, slots=True)
class Fact:
    """A statement that a model can read.

    `id` is its number in the knowledge base that holds it, and `None` for a fact passed with a
    call. `effect` is set by `explain=True`: the prediction's probability, less its probability
    with this fact left out.
    """

    id: int | None
    text: str
    source: str
    effect: float | None = None


def fact_json(fact: Fact) -> dict[str, object]:
    fields: dict[str, object] = {"id": fact.id, "text": fact.text, "source": fact.source}
    return fields if fact.effect is None else {**fields, "effect": fact.effect}


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str


class Entry(NamedTuple):
    """A fact that is not stored yet. Without a `source` it takes its file's name."""

    text: str
    triple: Triple | None = None
    source: str | None = None


class Skip(NamedTuple):
    """Something in a file that is left out on purpose, and counted."""

    reason: str


class Hidden(NamedTuple):
    """The text of a fact that must not be read."""

    text: str


Item = Entry | Hidden | Skip
"""What an importer yields."""


@dataclass(slots=True)
class ImportReport:
    """How many facts an import added, found already present, and skipped for each reason."""

    added: int = 0
    present: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def report_json(report: ImportReport) -> dict[str, object]:
    return {"added": report.added, "present": report.present, "skipped": dict(report.skipped)}
