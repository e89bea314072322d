"""Files of either task. The columns tell which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from factwise.datasets.pairs import PAIR_LAYOUT, Pair, pair_from_row
from factwise.datasets.question_files import QUESTION_LAYOUT, flatten, question_from_row
from factwise.datasets.questions import Question
from factwise.errors import FactwiseError
from factwise.files.rows import Row, describe
from factwise.files.tables import read_rows

LAYOUTS = (PAIR_LAYOUT, QUESTION_LAYOUT)

Example = Pair | Question


def example_rows(path: Path) -> Iterator[Row]:
    return flatten(read_rows(path, LAYOUTS))


def example_from_row(row: Row, *, labelled: bool) -> Example:
    if row.fault:
        raise row.error(row.fault)
    pair, question = (
        sum(not row.values.keys().isdisjoint(names) for names in layout.values())
        for layout in LAYOUTS
    )
    if pair == question == 2:
        raise row.error(f"the columns could be read as {describe(LAYOUTS)}; rename one")
    if not pair and not question:
        raise row.error(f"a column is missing: a row needs {describe(LAYOUTS)}")
    read = pair_from_row if pair >= question else question_from_row
    return read(row, labelled=labelled)


def read_examples(path: Path, *, labelled: bool) -> Iterator[Example | FactwiseError]:
    """Stream a file's examples. A bad row gives its error in its place."""
    for row in example_rows(path):
        try:
            yield example_from_row(row, labelled=labelled)
        except FactwiseError as error:
            yield error


def with_gold(
    items: Iterable[Example | FactwiseError], skipped: Counter[str]
) -> Iterator[Example | FactwiseError]:
    """Leave out, and count, the examples that cannot be scored."""
    for item in items:
        if isinstance(item, Pair) and item.label is None:
            skipped["no gold label"] += 1
        elif isinstance(item, Question) and not item.answers:
            skipped["no gold answer"] += 1
        else:
            yield item
