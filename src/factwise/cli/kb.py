"""`kb`: the commands that edit and show a knowledge base."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from factwise.cli import options
from factwise.cli.kb_import import Kb, fetch, import_
from factwise.cli.output import json_line, print_table, printable, warn
from factwise.errors import FactwiseError, file_error
from factwise.types import USER_SOURCE, Fact, fact_json

if TYPE_CHECKING:
    from factwise.knowledge.base import KnowledgeBase

app = typer.Typer(help="Add, import, search and take back facts.", rich_markup_mode=None)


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


app.command("import")(import_)
app.command()(fetch)


@app.command()
def edit(
    kb: Kb,
    id: Annotated[int, Argument(help="A fact's id, as `kb search` prints it.")],
    text: Annotated[str, Argument(help="Its new text, in quotes.")],
    json: options.Json = False,
) -> None:
    """Correct a fact. It keeps its id and source."""
    with _opened(kb) as base:
        _print_facts([base.edit(id, text)], json=json)


@app.command()
def remove(
    kb: Kb,
    id: Annotated[int | None, Argument(help="A fact's id, as `kb search` prints it.")] = None,
    term: Annotated[
        str | None, Option(help="Remove all facts that hold these whole words.")
    ] = None,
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
    term: Annotated[
        str | None, Argument(help="Words, or their start. Left out, all facts.")
    ] = None,
    source: Annotated[str | None, Option(help="Only facts from this source.")] = None,
    limit: Annotated[int | None, Option(min=0, help="At most this many.")] = None,
    json: options.Json = False,
) -> None:
    """List the facts about a term, newest first, with their ids and sources."""
    with _opened(kb) as base:
        facts = base.search(term, limit=limit, source=source)
    _print_facts(facts, json=json)
    if not facts and not json:
        warn("no fact matches")


@app.command()
def stats(kb: Kb, json: options.Json = False) -> None:
    """Count the facts, by source and by relation."""
    from factwise.knowledge.browsing import statistics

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


@app.command()
def backup(kb: Kb, file: Annotated[Path, Argument(help="The copy's file.")]) -> None:
    """Copy the knowledge base to one file, whole even while it is in use."""
    with _opened(kb) as base:
        base.backup(file)
    print(f"copied to {printable(str(file))}")


@contextmanager
def _opened(path: Path, *, create: bool = False) -> Iterator["KnowledgeBase"]:
    from factwise.knowledge.base import KnowledgeBase

    with KnowledgeBase(path, create=create) as base:
        yield base


def _print_facts(facts: list[Fact], *, json: bool) -> None:
    for fact in facts:
        plain = f"{fact.id}\t{printable(fact.text)}\t[{printable(fact.source)}]"
        print(json_line(fact_json(fact)) if json else plain)
