"""Premise and hypothesis pairs, in the layouts of SNLI, MultiNLI, GLUE and Hugging Face."""

from collections.abc import Iterator
from pathlib import Path

from factwise.errors import FactwiseError, excerpt
from factwise.evaluation.readers.fields import row_facts
from factwise.files.rows import Layout, Row
from factwise.files.tables import read_rows
from factwise.pipelines.inputs import checked_pair
from factwise.types import LABELS, Pair

PAIR_LAYOUT: Layout = {
    "premise": ("premise", "sentence1"),
    "hypothesis": ("hypothesis", "sentence2"),
}

_LABEL_NAMED: dict[str, str | None] = {
    **{label: label for label in LABELS},
    **{str(number): label for number, label in enumerate(LABELS)},
    **dict.fromkeys(["", "-", "-1"]),
}


def pair_from_row(row: Row, *, labelled: bool) -> Pair:
    """Without `labelled`, the label column is not looked at."""
    try:
        premise, hypothesis = (row.get(*names) for names in PAIR_LAYOUT.values())
        pair = checked_pair(premise, hypothesis, row_facts(row))
        label = _label(row.get("goldlabel", "label")) if labelled else None
    except FactwiseError as error:
        raise row.error(error) from None
    return Pair(pair.premise, pair.hypothesis, pair.facts, label)


def read_pairs(path: Path) -> Iterator[Pair]:
    """Stream pairs with their labels, where they have one, and stop at the first bad row."""
    for row in read_rows(path, [PAIR_LAYOUT]):
        yield pair_from_row(row, labelled=True)


def _label(value: object) -> str | None:
    # Spreadsheets and data frames write the label 2 as "2.0".
    name = "" if value is None else str(value).strip().lower().removesuffix(".0")
    if name not in _LABEL_NAMED:
        raise FactwiseError(f"unknown label {excerpt(value)}; use {', '.join(LABELS)}, or 0, 1, 2")
    return _LABEL_NAMED[name]
