"""`kb`: the commands that edit and show a knowledge base."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from factwise.cli import options
from factwise.cli.output import json_line, print_table, printable, progress, warn
from factwise.errors import FactwiseError, file_error
from factwise.knowledge.records import report_json
from factwise.types import USER_SOURCE, Fact, fact_json

if TYPE_CHECKING:
    from factwise.knowledge.base import KnowledgeBase

app = typer.Typer(help="Add, import, search and take back facts.", rich_markup_mode=None)

Kb = Annotated[Path, Argument(help="The knowledge base's file.")]
Column = Annotated[str | None, Option(help="The table's own name for this column.")]


@app.command()
def add(
    kb: Kb,
    texts: Annotated[list[str], Argument(metavar="FACT...", help="Sentences, each in quotes.")],
    source: Annotated[str, Option(help="Where the facts came from.")] = USER_SOURCE,
    json: options.Json = False,
) -> None:
    """Store facts, as you would say them."""
    from factwise.text.checks import checked_fact

    checked = [checked_fact(text) for text in texts]
    if len(texts) > 1 and any(len(text.split()) == 1 for text in texts):
        raise FactwiseError("these look like the words of one fact; put quotes around it")
    with _opened(kb, create=True) as base:
        _print_facts([base.add(text, source=source) for text in checked], json=json)


@app.command("import")
def import_(
    kb: Kb,
    file: Annotated[Path, Argument(help="A table, text, ontology or dump, or WordNet's folder.")],
    format: Annotated[
        str | None,
        Option(help="csv, tsv, xlsx, jsonl, text, skos, obo, conceptnet or wordnet."),
    ] = None,
    subject: Column = None,
    relation: Column = None,
    object: Column = None,
    term: Column = None,
    definition: Column = None,
    text: Column = None,
    json: options.Json = False,
) -> None:
    """Add all the facts in a file, or none if it has a fault."""
    if not file.exists():
        raise file_error(file, "no such file; check the path")
    named = {"subject": subject, "relation": relation, "object": object}
    named |= {"term": term, "definition": definition, "text": text}
    _import(kb, file, format, {role: name for role, name in named.items() if name}, json=json)


@app.command()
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
    _import(kb, path, name, {}, json=json)


@app.command()
def remove(
    kb: Kb,
    id: Annotated[int | None, Argument(help="A fact's id, as `kb search` prints it.")] = None,
    term: Annotated[str | None, Option(help="Remove all that `kb search` finds for this.")] = None,
    source: Annotated[str | None, Option(help="Remove all facts from this source.")] = None,
    json: options.Json = False,
) -> None:
    """Delete facts by id, term or source."""
    with _opened(kb) as base:
        if not (count := base.remove(id, term=term, source=source)):
            raise file_error(kb, "holds no such fact; `factwise kb search` lists them")
    print(json_line({"removed": count}) if json else f"{count:,} removed")


@app.command()
def hide(
    kb: Kb,
    text: Annotated[str, Argument(help="The fact, as a prediction lists it.")],
    undo: Annotated[bool, Option("--undo", help="Let it be read again.")] = False,
) -> None:
    """Stop a background fact, or one of your own, from being read."""
    if text.strip().removeprefix("#").isdecimal():
        raise FactwiseError("give the fact's text, as ids differ between knowledge bases")
    with _opened(kb, create=True) as base:
        base.hide(text, undo=undo)
    print(f"{'shown' if undo else 'hidden'}: {printable(text)}")


@app.command()
def search(
    kb: Kb,
    term: Annotated[str | None, Argument(help="Left out, all facts.")] = None,
    limit: Annotated[int | None, Option(min=0, help="At most this many.")] = None,
    json: options.Json = False,
) -> None:
    """List the facts about a term, newest first, with their ids and sources."""
    with _opened(kb) as base:
        facts = base.search(term, limit=limit)
    _print_facts(facts, json=json)
    if not facts and not json:
        warn("no fact matches")


@app.command()
def stats(kb: Kb, json: options.Json = False) -> None:
    """Count the facts, by source and by relation."""
    from factwise.knowledge.base import statistics

    with _opened(kb) as base:
        counts: dict[str, Any] = statistics(base)
    if json:
        print(json_line(counts))
        return
    rows = [(name, counts[name]) for name in ("facts", "terms", "hidden")]
    for kind in ("source", "relation"):
        rows += [(f"{kind} {name}", count) for name, count in counts[f"{kind}s"].items()]
    print_table(rows)


@app.command()
def export(kb: Kb, file: Annotated[Path, Argument(help="A .jsonl or .csv file.")]) -> None:
    """Write everything to a file that imports again without loss."""
    with _opened(kb) as base:
        print(f"{base.export(file):,} written to {printable(str(file))}")


@contextmanager
def _opened(path: Path, *, create: bool = False) -> Iterator["KnowledgeBase"]:
    from factwise.knowledge.base import KnowledgeBase

    with KnowledgeBase(path, create=create) as base:
        yield base


def _import(
    kb: Path, file: Path, format_: str | None, columns: Mapping[str, str], *, json: bool
) -> None:
    with _opened(kb, create=True) as base, progress("entries") as advance:
        report = base.import_file(file, format=format_, columns=columns, progress=advance)
    if json:
        print(json_line(report_json(report)))
        return
    print(
        f"{report.added:,} added, {report.present:,} already present, "
        f"{report.skipped.total():,} skipped"
    )
    for reason, count in report.skipped.most_common():
        print(f"  {count:,} skipped: {reason}")


def _print_facts(facts: list[Fact], *, json: bool) -> None:
    for fact in facts:
        plain = f"{fact.id}\t{printable(fact.text)}\t[{printable(fact.source)}]"
        print(json_line(fact_json(fact)) if json else plain)
