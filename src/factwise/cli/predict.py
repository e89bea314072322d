"""`predict`: a file of rows in, one line for each out."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO

from typer import Exit, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, progress, warn
from factwise.cli.splitting import Split
from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.atomic import atomic_path, atomic_text, is_stream
from factwise.files.rows import Row

Record = dict[str, Any]


class _CutShortError(FactwiseError):
    """The run ended early, with some rows done."""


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
    inputs = [path.resolve() for path in (file, kb) if path]
    if output and output.is_file() and output.resolve() in inputs:
        raise file_error(output, "is also an input; choose another name for the output")
    from factwise.cli.rows import RowRunner, parsed
    from factwise.evaluation.official import expects_a_span
    from factwise.evaluation.readers.examples import example_rows, row_id
    from factwise.types import as_json

    split = Split(device)
    runner = RowRunner(ModelOptions(model, kb, background, split.device, exact))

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

    in_order = split.results(example_rows(file), records)
    if not split.leads:
        with suppress(FactwiseError):  # The leader meets it too, and reports it.
            deque(in_order, maxlen=0)
    elif _deliver(in_order, output, official=format != "jsonl"):
        raise Exit(1)


def _deliver(records: Iterator[Record], output: Path | None, *, official: bool) -> int:
    """Return the number of bad rows. What was done before a fault of the whole file is kept."""
    if output is None or is_stream(output):
        with atomic_text(output) if output else nullcontext(sys.stdout) as target:
            return _write(records, target, official=official)
    with atomic_path(output) as draft, draft.open("w", encoding="utf-8", newline="") as target:
        try:
            return _write(records, target, official=official)
        except _CutShortError as error:
            # An earlier output is whole, so it stays.
            kept = _free_name(output)
            target.close()
            draft.replace(kept.resolve())
            raise FactwiseError(f"{error}, and their results are in {kept}") from None


def _free_name(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem}.partial-{number}") for number in count(1))
    return next(own for own in chain([path], others) if not own.exists())


def _write(records: Iterator[Record], target: TextIO, *, official: bool) -> int:
    """Return the number of bad rows."""
    faults = 0
    cut_short: list[_CutShortError] = []
    answers: dict[str, str] = {}
    not_found, all_expect_a_span = [], True
    with progress("rows", shown=not target.isatty()) as advance:
        for done, record in enumerate(_up_to_a_fault(records, cut_short.append), start=1):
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
    if cut_short:
        raise cut_short[0]
    return faults


def _up_to_a_fault(
    records: Iterator[Record], report: Callable[[_CutShortError], None]
) -> Iterator[Record]:
    done = 0
    try:
        for record in records:
            yield record
            done += 1
    except FactwiseError as error:
        if not done:
            raise
        report(_CutShortError(f"{error}. Only the first {done:,} rows were read"))
