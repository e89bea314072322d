"""`analyze`: how a model uses its knowledge."""

from collections import Counter
from pathlib import Path
from random import Random
from typing import Annotated, Any

from typer import Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, print_table, printable, progress, warn
from factwise.errors import file_error

_FLIPS_SHOWN = 5


def analyze(
    file: options.Rows,
    plot: Annotated[Path | None, Option(help="Draw the result: .png, .svg or .pdf.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Use a sample of this many rows.")] = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Measure a model with its facts withheld, swapped, and left out by relation."""
    from factwise.analysis.ablations import analyse
    from factwise.analysis.plots import check_drawable, draw_analysis
    from factwise.evaluation.readers.examples import labelled_examples
    from factwise.pipelines.runs import task_of

    if plot:
        check_drawable(plot)
    skipped: Counter[str] = Counter()
    examples = labelled_examples(file, skipped, warn)
    if len(tasks := set(map(task_of, examples))) > 1:
        raise file_error(file, "mixes pairs and questions; analyse one task at a time")
    if limit and limit < len(examples):
        examples = Random(0).sample(examples, limit)
    predictor = ModelOptions(model, kb, background, device, exact).load(tasks.pop())
    with progress("rows") as advance:
        result = analyse(predictor, examples, advance)
    for reason, count in skipped.items():
        warn(f"{file}: {count:,} skipped ({reason})")
    if not result["withheld"]["affected"]:
        warn("no row read a fact; give --kb or --background, or a facts column")
    if json:
        print(json_line(result))
    else:
        _print(result)
    if plot:
        draw_analysis({file.name: result}, plot)


def _print(result: dict[str, Any]) -> None:
    print(f"{result['measure']} {result['score']:.2f} on {result['rows']:,} rows\n")
    trials = {
        "all facts withheld": result["withheld"],
        "synonym and antonym swapped": result["swapped"],
    }
    trials |= {f"without {name}": trial for name, trial in result["relations"].items()}
    rows = [
        [name, trial["affected"], trial["change"], trial["change_on_affected"], _interval(trial)]
        for name, trial in trials.items()
    ]
    print_table([["", "rows affected", "change", "on affected", "95% interval"], *rows])
    if flips := result["flips"]:
        print(f"\nThe swap changed {len(flips):,} predictions; --json lists them all.")
    for flip in flips[:_FLIPS_SHOWN]:
        print()
        for name, value in flip.items():
            print(f"  {name}: {printable('; '.join(value) if isinstance(value, list) else value)}")


def _interval(trial: dict[str, Any]) -> str | None:
    return "{:.1f} to {:.1f}".format(*trial["interval"]) if trial["affected"] else None
