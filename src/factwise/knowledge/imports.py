"""A file's records on their way into the store, or only counted, for a dry run."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from factwise.errors import FactwiseError, excerpt
from factwise.knowledge.database import Database
from factwise.knowledge.lookup import LISTED, array
from factwise.knowledge.records import Entry, ImportReport, Record, Skip

SAMPLE_FACTS = 5
_CHUNK = 5_000


def watched(
    items: Iterable[Record], report: ImportReport, progress: Callable[[int], None] | None
) -> Iterator[Record]:
    """The same records. The report gets its sample, and `progress` their number now and then."""
    for count, item in enumerate(items, start=1):
        if len(report.sample) < SAMPLE_FACTS and isinstance(item, Entry):
            report.sample.append(item.text)
        yield item
        if progress and count % _CHUNK == 0:
            progress(count)


def replacing(items: Iterable[Record], source: str) -> Iterator[Record]:
    """The same records, if they hold a fact: a wrong file must not wipe a source out."""
    has_fact = False
    for item in items:
        has_fact = has_fact or isinstance(item, Entry)
        yield item
    if not has_fact:
        raise FactwiseError(
            f"the file holds no fact to replace {excerpt(source)} with; to empty it, use remove"
        )


def rehearse(
    database: Database, items: Iterator[Record], replaced: str | None, report: ImportReport
) -> None:
    """Fill in the report as an import would, without writing or keeping others from it."""
    seen: set[int] = set()  # Hashes, as a dump's texts would fill the memory.
    while chunk := list(islice(items, _CHUNK)):
        report.skipped.update(item.reason for item in chunk if isinstance(item, Skip))
        texts = [item.text for item in chunk if isinstance(item, Entry)]
        new = [text for text in set(texts) if hash(text) not in seen]
        seen.update(map(hash, new))
        with database.reading() as db:
            query = f"SELECT count(*) FROM facts WHERE text {LISTED}"
            added = len(new) - db.execute(query, [array(new)]).fetchone()[0]
        report.added += added
        report.present += len(texts) - added
    if replaced is not None:
        with database.reading() as db:
            stored = db.execute("SELECT text FROM facts WHERE source = ?", [replaced])
            report.removed = sum(hash(text) not in seen for (text,) in stored)
