"""The runs that the table files describe."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError
from factwise.training.config import TrainingConfig, read_training_config

FOLDER = Path(__file__).parent
BACKGROUND = "$FACTWISE_WORK/wordnet-conceptnet.db"


@dataclass(frozen=True)
class Run:
    """The best checkpoint is picked on rows held out from `train`, never on what is measured."""

    profile: str
    table: str
    data: str
    column: str
    row: str
    seed: int
    settings: dict[str, Any]
    measure: list[str]

    @property
    def name(self) -> str:
        parts = (self.table, self.data, self.column, self.row, f"seed{self.seed}")
        return "_".join(filter(None, parts))

    @property
    def result(self) -> Path:
        return FOLDER / "results" / self.profile / f"{self.name}.json"

    def config(self, **changes: Any) -> TrainingConfig:
        output = f"$FACTWISE_WORK/experiments/{self.profile}/{self.name}"
        settings = {"background": BACKGROUND, "output": output, **self.settings, **changes}
        return read_training_config(None, {k: expanded(v) for k, v in settings.items()})


def runs(profile: str) -> Iterator[Run]:
    for path in sorted(FOLDER.glob("table*.toml")):
        table = tomllib.loads(path.read_text())
        own, columns = table["profiles"][profile], table.get("columns", {"": {}})
        for seed, data, column, row in product(
            own["seeds"], own.get("data", table["data"]), own.get("columns", columns), table["rows"]
        ):
            files = table["data"][data]
            settings = {**table["rows"][row], **columns[column], **own["settings"]}
            settings |= own.get("columns", {}).get(column, {})
            settings |= {"train": files["train"], "seed": seed}
            yield Run(profile, path.stem, data, column, row, seed, settings, files["measure"])


def expanded(value: Any) -> Any:
    if isinstance(value, str) and (value := os.path.expandvars(value)).startswith("$"):
        raise FactwiseError(f"set the environment variable {value.partition('/')[0]}")
    return value
