"""What importers hand to the store, and its report."""

from collections import Counter
from dataclasses import asdict, dataclass, field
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
    """How many facts an import added, found already present, and skipped for each reason.

    `removed` counts the facts that a replaced source lost. `sample` holds the file's first facts.
    """

    added: int = 0
    present: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    removed: int = 0
    sample: list[str] = field(default_factory=list, compare=False)
    survey: Survey = field(default_factory=Survey, compare=False)


class StoredFact(NamedTuple):
    """All that a knowledge base holds of a fact, which is enough to put it back."""

    id: int
    text: str
    source: str
    triple: Triple | None = None
    hidden: bool = False


def report_json(
    report: ImportReport, *, replace: bool = False, dry_run: bool = False
) -> dict[str, object]:
    fields = {"added": report.added, "present": report.present, "skipped": dict(report.skipped)}
    if replace:
        fields["removed"] = report.removed
    return {**fields, **asdict(report.survey), "sample": report.sample} if dry_run else fields
