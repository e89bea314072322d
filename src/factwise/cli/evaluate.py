"""`evaluate`: score a model, or a file of predictions, on labelled rows."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, print_table, progress, warn
from factwise.errors import FactwiseError, file_error


def evaluate(
    file: options.Rows,
    predictions: Annotated[
        Path | None, Option(help="Score this SQuAD or TriviaQA prediction file, with no model.")
    ] = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Score pairs, questions or checked responses against their labels, in percent."""
    skipped: Counter[str] = Counter()
    if predictions:
        from factwise.evaluation.official import score_predictions

        report = score_predictions(file, predictions, skipped)
    else:
        report = _score_model(file, ModelOptions(model, kb, background, device, exact), skipped)
    if skipped and not report["rows"] and not report.get("bad_rows"):
        raise file_error(file, "no row has a gold label or answer; add a label or answer column")
    if json:
        print(json_line({**report, "skipped": skipped.total()}))
    else:
        _print_report(report)
    for reason, count in skipped.items():
        warn(f"{file}: {count:,} skipped ({reason})")
    if report.get("bad_rows"):
        raise Exit(1)


def _score_model(file: Path, choice: ModelOptions, skipped: Counter[str]) -> dict[str, Any]:
    from factwise.cli.rows import RowRunner, parsed
    from factwise.evaluation.metrics import AnswerTally, label_report
    from factwise.evaluation.readers.examples import example_rows, has_gold
    from factwise.evaluation.support import Outcome, support_report
    from factwise.types import Question

    runner = RowRunner(choice, one_kind=True)
    items = (
        (row, example)
        for row, example in parsed(example_rows(file), labelled=True)
        if (isinstance(example, Question) and example.unanswerable) or has_gold(example, skipped)
    )
    labels: Counter[tuple[str, str]] = Counter()
    checked: list[Outcome] = []
    tally, bad_rows = AnswerTally(), 0
    with progress("rows") as advance:
        for done, (_, example, result) in enumerate(runner.run(items), start=1):
            if isinstance(result, FactwiseError):
                warn(str(result))
                bad_rows += 1
            elif runner.kind == "check":
                checked.append(Outcome(example.supported, result.supported, result.score))
            elif runner.kind == "nli":
                labels[example.label, result.label] += 1
            else:
                if example.span_fault:
                    warn(example.span_fault)
                tally.add(result.answer, example.answers, example.metric, found=result.found)
            advance(done)
    if runner.kind == "check":
        return {**support_report(checked), "bad_rows": bad_rows}
    if (task := runner.kind or choice.task()) == "qa":
        return {**tally.report(failed=bad_rows), "bad_rows": bad_rows}
    report = label_report(labels.elements()) if task else {"rows": 0}
    return {**report, "bad_rows": bad_rows}


def _print_report(report: dict[str, Any]) -> None:
    print_table(list(_totals(report)))
    if confusion := report.get("confusion"):
        print()
        rows = [[gold, *row.values(), report["recall"][gold]] for gold, row in confusion.items()]
        print_table([["gold \\ predicted", *confusion, "recall"], *rows])


def _totals(report: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in report.items():
        if not isinstance(value, dict) and (value or name not in ("bad_rows", "unanswered")):
            yield name, value
