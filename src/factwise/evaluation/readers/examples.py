"""Files of pairs, questions or responses. The columns tell which."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from factwise.errors import FactwiseError, file_error
from factwise.evaluation.readers.pairs import PAIR_LAYOUT, pair_from_row
from factwise.evaluation.readers.question_files import QUESTION_LAYOUT, flatten, question_from_row
from factwise.evaluation.readers.responses import RESPONSE_LAYOUT, response_from_row
from factwise.files.rows import Row, describe, fits
from factwise.files.tables import read_rows
from factwise.pipelines.inputs import Response
from factwise.types import Example, Pair, Question

_EXAMPLE_LAYOUTS = (PAIR_LAYOUT, QUESTION_LAYOUT)
LAYOUTS = (*_EXAMPLE_LAYOUTS, RESPONSE_LAYOUT)


def example_rows(path: Path) -> Iterator[Row]:
    return flatten(read_rows(path, LAYOUTS))


def query_from_row(row: Row, *, labelled: bool) -> Example | Response:
    """A row that has all of a pair's or a question's columns is that, whatever else it has."""
    is_example = any(fits(row.values, layout) for layout in _EXAMPLE_LAYOUTS)
    if "response" in row.values and not is_example and "premise" not in row.values:
        return response_from_row(row, labelled=labelled)
    return example_from_row(row, labelled=labelled)


def example_from_row(row: Row, *, labelled: bool) -> Example:
    if row.fault:
        raise row.error(row.fault)
    pair, question = (
        sum(not row.values.keys().isdisjoint(names) for names in layout.values())
        for layout in _EXAMPLE_LAYOUTS
    )
    if pair == question == 2:
        raise row.error(f"the columns could be read as {describe(_EXAMPLE_LAYOUTS)}; rename one")
    if not pair and not question:
        raise row.error(f"a column is missing: a row needs {describe(LAYOUTS)}")
    read = pair_from_row if pair >= question else question_from_row
    return read(row, labelled=labelled)


def row_id(row: Row) -> object:
    # MRQA's own scorer goes by `qid`, where a file has both.
    ids = ("qid", "id") if "context" in row.values else ("id", "pairid", "qid")
    return None if row.fault else row.get(*ids)


def has_gold(item: Example | Response | FactwiseError, skipped: Counter[str]) -> bool:
    """False, and counted, for an example that cannot be scored."""
    if (isinstance(item, Pair) and item.label is None) or (
        isinstance(item, Response) and item.supported is None
    ):
        skipped["no gold label"] += 1
    elif isinstance(item, Question) and not item.answers:
        skipped["no gold answer"] += 1
    else:
        return True
    return False


def labelled_examples(
    path: Path, skipped: Counter[str], warn: Callable[[str], None]
) -> list[Example]:
    """All of a file's examples that have a gold label or answer. A bad row is an error."""
    examples = []
    for row in example_rows(path):
        if not row.fault and isinstance(text := row.get("context"), str) and not text.strip():
            warn(str(row.error("the context is empty")))  # Retrieved contexts often are.
            skipped["an empty context"] += 1
        elif has_gold(example := example_from_row(row, labelled=True), skipped):
            examples.append(example)
    if not examples:
        raise file_error(path, "no row has a gold label or answer; add a label or answer column")
    return examples
