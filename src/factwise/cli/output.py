"""Results go to standard output, and progress and warnings to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.text import Text

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    """A user's text on one line, with nothing that a terminal would obey, and the same length."""
    return _CONTROLS.sub(" ", text)


def warn(message: str) -> None:
    print(f"factwise: {printable(message)}", file=sys.stderr)


def json_line(value: object) -> str:
    return json.dumps(value, default=str)


def show(lines: Iterable["Text"]) -> None:
    from rich.console import Console

    console = Console(soft_wrap=True)
    for line in lines:
        console.print(line)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """The first column flush left and the rest flush right. Fractions get two decimals."""
    cells = [[_cell(value) for value in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *values in cells:
        print(name.ljust(first), *map(str.rjust, values, widths), sep="  ")


@contextmanager
def progress(unit: str, *, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Yield a function of the count done, and optionally the count in all."""
    from tqdm import tqdm

    # In a log, a line now and then; on a terminal, a live bar.
    pace = 0.2 if sys.stderr.isatty() else 15
    with tqdm(
        unit=f" {unit}",
        delay=max(1, pace),
        mininterval=pace,
        maxinterval=60,
        leave=False,
        disable=not shown,
    ) as bar:

        def advance(done: int, total: int | None = None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else printable(str(value))
