"""`kb suggest` and `kb review`: facts to add, and facts to look at again."""

import shlex
from collections import Counter
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from factwise.cli import options
from factwise.cli.kb_import import Kb
from factwise.cli.output import json_line, printable, progress, warn
from factwise.errors import file_error

if TYPE_CHECKING:
    from factwise.curation.results import Review, Suggestions

_MOST_SHOWN = 20
_TITLES = {"contradiction": "contradiction", "repeat": "repeat", "senses": "several senses"}


def suggest(
    kb: Kb,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Documents or folders.")],
    out: Annotated[
        Path | None,
        Option("--out", "-o", help="The .csv file to write. Left out, a new suggestions.csv."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Propose facts from documents, in a file to edit and import. Nothing is stored."""
    from factwise.curation import suggestions
    from factwise.curation.results import as_json
    from factwise.curation.suggesting.table import check_table_name, write_table
    from factwise.documents import read_documents
    from factwise.knowledge.base import KnowledgeBase

    if out is not None:
        check_table_name(out)
        if out.resolve() in [path.resolve() for path in (kb, *paths)]:
            raise file_error(out, "is also read by this command; choose another name")
    with KnowledgeBase(kb, create=False) if kb.exists() else nullcontext() as base:
        with progress("files") as advance:
            documents = read_documents(*paths, progress=lambda _, *counts: advance(*counts))
        for problem in documents.problems:
            warn(problem)
        found = suggestions.suggest(base, documents)
    if base is None:
        warn(f"{kb} does not exist yet, so nothing is left out as known")
    if out := out or (_new_name() if found.facts else None):
        write_table(found.facts, out)
    if json:
        lists = {
            name: list(map(as_json, getattr(found, name))) for name in ("facts", "unexplained")
        }
        print(json_line({**lists, "known": found.known, "file": out}))
    else:
        _print_suggestions(found, kb, out)


def review(
    kb: Kb,
    model: Annotated[
        str | None, Option(help="The entailment model that judges. Left out, nli.")
    ] = None,
    max_pairs: Annotated[
        int | None,
        Option(min=0, help="How many pairs it reads. Left out, 500 and a tenth of the facts."),
    ] = None,
    device: options.Device = None,
    json: options.Json = False,
) -> None:
    """List facts that contradict or repeat each other, and terms with several senses."""
    from factwise.artifacts.folder import checked_config
    from factwise.curation import review as reviewing
    from factwise.curation.judge import Judge
    from factwise.curation.results import as_json
    from factwise.knowledge.base import KnowledgeBase
    from factwise.pipelines.entailer import Entailer

    if model is not None:
        checked_config(model, "nli")
    judge = Judge(lambda: Entailer.load(model, background=None, device=device))
    with KnowledgeBase(kb, create=False) as base, progress("pairs") as advance:
        found = reviewing.review(base, judge, max_pairs=max_pairs, progress=advance)
    if json:
        counts = {"facts": found.facts, "judged": found.judged, "unjudged": found.unjudged}
        print(json_line({"findings": list(map(as_json, found.findings)), **counts}))
    else:
        _print_review(found)
    if found.unjudged:
        more = f"--max-pairs {found.judged + found.unjudged}"
        warn(f"{found.unjudged:,} less likely pairs were not read; {more} reads them all")


def _new_name() -> Path:
    """An earlier file may hold somebody's edits."""
    names = (Path(f"suggestions{f'-{n}' * (n > 1)}.csv") for n in count(1))
    return next(name for name in names if not name.exists())


def _print_suggestions(found: "Suggestions", kb: Path, out: Path | None) -> None:
    from factwise.cli.report_view import place_of

    for suggestion in found.facts[:_MOST_SHOWN]:
        print(f"{printable(suggestion.text)}\t[{place_of(suggestion.evidence)}]")
    if found.facts[_MOST_SHOWN:]:
        print(f"and {len(found.facts) - _MOST_SHOWN:,} more")
    if terms := found.unexplained:
        shown = ", ".join(f"{own.term} ({own.count})" for own in terms[: 2 * _MOST_SHOWN])
        rest = len(terms[2 * _MOST_SHOWN :])
        print(
            f"often used, never explained: {shown}" + f", and {rest:,} more (--json)" * bool(rest)
        )
    print(f"{len(found.facts):,} suggested, {found.known:,} already known")
    if found.facts:
        command = shlex.join(["factwise", "kb", "import", str(kb), str(out)])
        print(printable(f"delete or correct rows in {out}, then run: {command}"))


def _print_review(found: "Review") -> None:
    for finding in found.findings:
        print(_TITLES[finding.kind] + f": {printable(finding.term or '')}" * bool(finding.term))
        for fact in finding.facts:
            print(f"  {fact.id}\t{printable(fact.text)}\t[{printable(fact.source)}]")
    kinds = Counter(finding.kind for finding in found.findings)
    print(
        f"facts: {found.facts:,}; contradictions: {kinds['contradiction']:,}; "
        f"repeats: {kinds['repeat']:,}; terms with several senses: {kinds['senses']:,}"
    )
