"""Options that several commands share, and the model that they name."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from factwise.pipelines.runs import AnyPredictor
    from factwise.types import Task

Model = Annotated[
    str | None,
    Option(help="nli, qa, nli-lite, qa-lite or a model folder. Left out, nli or qa."),
]
Kb = Annotated[Path | None, Option(help="A knowledge base of your facts, which the model obeys.")]
Background = Annotated[
    str,
    Option(help="General knowledge: a knowledge base, wordnet, none, or the model's default."),
]
Device = Annotated[str | None, Option(help="A torch device. Left out, a GPU if there is one.")]
Exact = Annotated[bool, Option("--exact", help="Compute without quantisation.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Explain = Annotated[bool, Option("--explain", help="Give each fact's effect on the result.")]
Facts = Annotated[list[str] | None, Option("--fact", help="A fact for this call. Repeatable.")]
Rows = Annotated[Path, Argument(help="JSON Lines, JSON, CSV, TSV, Parquet or xlsx.")]


@dataclass(frozen=True)
class ModelOptions:
    """What the options say of the model to load."""

    model: str | None
    kb: Path | None
    background: str
    device: str | None
    exact: bool

    def task(self) -> "Task | None":
        """The named model's task."""
        from factwise.artifacts.folder import find_model, read_config

        return None if self.model is None else read_config(find_model(self.model)).task

    def load(self, task: "Task") -> "AnyPredictor":
        from factwise.pipelines.runs import PREDICTORS

        return PREDICTORS[task].load(
            self.model, kb=self.kb, background=self.background, device=self.device, exact=self.exact
        )
