"""Result files gathered into the cells of the paper's tables."""

import json
import math
import tomllib
from collections import defaultdict
from statistics import fmean, stdev
from typing import Any, NamedTuple

from experiments.plan import FOLDER, Run, runs

DATA_NAMES = {"snli": "SNLI", "mnli": "MultiNLI", "squad": "SQuAD"}


class Column(NamedTuple):
    table: str
    data: str
    size: str

    def __str__(self) -> str:
        return f"{DATA_NAMES.get(self.data, self.data)} {self.size.replace('-', '/')}".strip()


class Figure(NamedTuple):
    """`spread` is the standard deviation over seeds, or with one seed half a 95% interval."""

    mean: float
    spread: float
    published: float

    def __sub__(self, other: "Figure") -> "Figure":
        spread = math.hypot(self.spread, other.spread)
        return Figure(self.mean - other.mean, spread, self.published - other.published)


def finished(profile: str) -> list[tuple[Run, dict[str, Any]]]:
    return [(r, json.loads(r.result.read_text())) for r in runs(profile) if r.result.exists()]


def cells(profile: str) -> dict[Column, dict[str, Figure]]:
    """Each column's figures by row, for the cells whose seeds have all finished."""
    published = tomllib.loads((FOLDER / "published.toml").read_text())
    planned: dict[Column, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs(profile):
        planned[Column(run.table, run.data, run.column)][run.row].append(run)
    found: dict[Column, dict[str, Figure]] = defaultdict(dict)
    for column, rows in planned.items():
        theirs = published[column.table].get("_".join(filter(None, column[1:])))
        for number, (row, seeds) in enumerate(rows.items()):
            if all(run.result.exists() for run in seeds):
                means, halves = zip(*map(_score, seeds), strict=True)
                spread = stdev(means) if len(seeds) > 1 else halves[0]
                found[column][row] = Figure(
                    fmean(means), spread, theirs[number] if theirs else math.nan
                )
    return found


def _score(run: Run) -> tuple[float, float]:
    """A run's score and half its interval. MultiNLI's two dev sets count equally."""
    measured = list(json.loads(run.result.read_text())["measured"].values())
    sets = measured if run.data == "mnli" else measured[:1]
    halves = [(own["interval"][1] - own["interval"][0]) / 2 for own in sets]
    return fmean(own["score"] for own in sets), math.hypot(*halves) / len(sets)
