"""`kb import` and `kb fetch`: the commands that take in a file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from factwise.cli import options
from factwise.cli.output import json_line, printable, progress, warn
from factwise.errors import excerpt, file_error
from factwise.knowledge.records import ImportReport, report_json

if TYPE_CHECKING:
    from factwise.knowledge.base import KnowledgeBase

Kb = Annotated[Path, Argument(help="The knowledge base's file.")]
Column = Annotated[str | None, Option(help="The table's own name for this column.")]
_FORMATS = (
    "csv, tsv, xlsx, jsonl, json, parquet, text, markdown, html, yaml, tbx, skos, obo, conceptnet "
    "or wordnet."
)


def import_(
    kb: Kb,
    file: Annotated[
        Path, Argument(help="A glossary, table, text, ontology or dump, or - for standard input.")
    ],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the columns, counts and a sample. Store nothing.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="Also remove the source's facts that the file lacks.")
    ] = False,
    source: Annotated[
        str | None, Option(help="The facts' source. Left out, the file's name.")
    ] = None,
    format: Annotated[str | None, Option(help=_FORMATS)] = None,
    encoding: Annotated[str | None, Option(help="If it is not UTF-8, such as cp1252.")] = None,
    broader_is_kind: Annotated[
        bool, Option("--broader-is-kind", help='Read SKOS\'s "broader" as "is a kind of".')
    ] = False,
    subject: Column = None,
    relation: Column = None,
    object: Column = None,
    term: Column = None,
    definition: Column = None,
    text: Column = None,
    json: options.Json = False,
) -> None:
    """Add all the facts in a file, or none if it has a fault."""
    from factwise.knowledge.browsing import sources
    from factwise.knowledge.importers import source_name

    if str(file) != "-" and not file.exists():
        raise file_error(file, "no such file; check the path")
    named = {"subject": subject, "relation": relation, "object": object}
    named |= {"term": term, "definition": definition, "text": text}
    name = source or source_name(file)
    with _opened(kb, dry_run=dry_run) as base, progress("entries") as advance:
        is_new = replace and name not in sources(base)
        report = base.import_file(
            file,
            format=format,
            columns={role: column for role, column in named.items() if column},
            progress=advance,
            source=source,
            replace=replace,
            dry_run=dry_run,
            encoding=encoding,
            broader_is_kind=broader_is_kind,
        )
    _print_report(report, json=json, replace=replace, dry_run=dry_run)
    if is_new:
        warn(f"no fact had the source {excerpt(name)}; --source names the one to replace")


def fetch(
    kb: Kb,
    name: Annotated[Literal["conceptnet"], Argument(help="What to fetch.")],
    url: Annotated[str | None, Option(help="A mirror's address.")] = None,
    sha256: Annotated[str | None, Option(help="The checksum, if not the official one.")] = None,
    json: options.Json = False,
) -> None:
    """Download ConceptNet (498 MB), check it and import its English facts."""
    from factwise.knowledge import downloads

    known = downloads.DOWNLOADS[name]
    with progress("MB") as advance:
        path = downloads.fetch(
            known._replace(url=url or known.url, sha256=sha256 or known.sha256),
            lambda done, total: advance(done // 10**6, total and total // 10**6),
        )
    with _opened(kb) as base, progress("entries") as advance:
        report = base.import_file(path, format=name, progress=advance)
    _print_report(report, json=json)


@contextmanager
def _opened(path: Path, *, dry_run: bool = False) -> Iterator["KnowledgeBase"]:
    """A dry run makes no file."""
    from factwise.knowledge.base import KnowledgeBase

    if dry_run and not path.exists():
        with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb")) as base:
            yield base
    else:
        with KnowledgeBase(path) as base:
            yield base


def _print_report(
    report: ImportReport, *, json: bool, replace: bool = False, dry_run: bool = False
) -> None:
    survey = report.survey
    if unread := [name for name in survey.columns if name and name not in survey.chosen.values()]:
        warn(f"columns not read: {', '.join(map(excerpt, unread))}")
    if json:
        print(json_line(report_json(report, replace=replace, dry_run=dry_run)))
        return
    lines = []
    if dry_run:
        lines.append(f"format: {survey.format}")
        lines += [f"{role} column: {name}" for role, name in survey.chosen.items()]
        lines += [f"  {text}" for text in report.sample]
    counts = {"added": report.added, "already present": report.present}
    counts |= {
        "skipped": report.skipped.total(),
        **({"removed": report.removed} if replace else {}),
    }
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    lines.append(f"nothing stored; an import would give {summary}" if dry_run else summary)
    lines += [f"  {count:,} skipped: {reason}" for reason, count in report.skipped.most_common()]
    print(*map(printable, lines), sep="\n")
