"""What importers hand to the store, and its report."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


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


Record = Entry | Hidden | Skip
"""What an importer yields."""


@dataclass(slots=True)
class Survey:
    """What reading a file has shown of it so far, which outlasts a fault in the file.

    `columns` are a table's own names, and `chosen` gives the one that was read for each role.
    """

    format: str | None = None
    columns: list[str] = field(default_factory=list)
    chosen: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class ImportReport:
    """How many facts an import added, found already present, and skipped for each reason."""

    added: int = 0
    present: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def report_json(report: ImportReport) -> dict[str, object]:
    return {"added": report.added, "present": report.present, "skipped": dict(report.skipped)}
