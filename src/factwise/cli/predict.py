"""`predict`: a file of rows in, one line for each out."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO

from typer import Exit, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, progress, warn
from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.atomic import atomic_text
from factwise.files.rows import Row

if TYPE_CHECKING:
    from factwise.training.distributed import ProcessGroup

_ROWS_PER_TURN = 512

Record = dict[str, Any]


def predict(
    file: options.Rows,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    format: Annotated[
        Literal["jsonl", "squad", "triviaqa"],
        Option(help="JSON Lines, or the official scorers' object of answers by id."),
    ] = "jsonl",
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: Annotated[bool, Option("--json", hidden=True)] = False,
    explain: options.Explain = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Predict every row of a file: premise and hypothesis, or question and context."""
    if output and output.resolve() in [path.resolve() for path in (file, kb) if path]:
        raise file_error(output, "is also an input; choose another name for the output")
    from factwise.cli.rows import RowRunner, parsed
    from factwise.evaluation.official import expects_a_span
    from factwise.evaluation.readers.examples import example_rows, row_id
    from factwise.training.distributed import ProcessGroup
    from factwise.types import as_json

    group = ProcessGroup(device)
    runner = RowRunner(ModelOptions(model, kb, background, str(group.device), exact))

    def records(rows: Iterable[Row]) -> Iterator[Record]:
        for row, _, result in runner.run(parsed(rows, labelled=False), explain=explain):
            record = {} if (id_ := row_id(row)) is None else {"id": id_}
            if not isinstance(result, FactwiseError):
                record |= as_json(result)
                if format != "jsonl":
                    record["expects_a_span"] = format == "triviaqa" or expects_a_span(row)
                if format == "jsonl" or {"id", "answer"} <= record.keys():
                    yield record
                    continue
                result = row.error(f"the {format} format needs a question with an id")
            yield {**record, "error": str(result)}

    rows = example_rows(file)
    in_order = records(rows) if group.size == 1 else _split(rows, records, group)
    if not group.leads:
        for _ in in_order:
            pass
        return
    with atomic_text(output) if output else nullcontext(sys.stdout) as target:
        faults = _write(in_order, target, official=format != "jsonl")
    if faults:
        raise Exit(1)


def _split(
    rows: Iterator[Row], records: Callable[[Iterable[Row]], Iterator[Record]], group: "ProcessGroup"
) -> Iterator[Record]:
    """Every process reads the file, and predicts its share of each turn."""
    while turn := list(islice(rows, _ROWS_PER_TURN * group.size)):
        own = range(group.rank, len(turn), group.size)
        numbered = list(zip(own, records(turn[group.rank :: group.size]), strict=True))
        yield from (record for _, record in sorted(group.gather(numbered)))


def _write(records: Iterable[Record], target: TextIO, *, official: bool) -> int:
    """Return the number of bad rows."""
    faults = 0
    answers: dict[str, str] = {}
    not_found, all_expect_a_span = [], True
    with progress("rows", shown=not target.isatty()) as advance:
        for done, record in enumerate(records, start=1):
            if official and "error" not in record and str(record["id"]) in answers:
                record["error"] = f"the id {excerpt(record['id'])} occurs twice; make ids unique"
            if "error" in record:
                warn(record["error"])
                faults += 1
            elif official:
                answers[str(record["id"])] = record["answer"]
                all_expect_a_span &= record["expects_a_span"]
                if not record["found"]:
                    not_found.append(str(record["id"]))
            if not official:
                print(json_line(record), file=target)
            advance(done)
    if official:
        if not all_expect_a_span:
            answers |= dict.fromkeys(not_found, "")
        print(json_line(answers), file=target)
    return faults
