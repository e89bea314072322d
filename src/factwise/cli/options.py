"""Options that several commands share, and the model that they name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from factwise.runtime.threads import use_threads

if TYPE_CHECKING:
    from factwise.pipelines.runs import AnyPredictor
    from factwise.types import Task

Model = Annotated[
    str | None,
    Option(help="A shipped model, such as nli-large or qa-lite, or a folder. Left out, nli or qa."),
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


def with_threads(command: Callable[..., None]) -> Callable[..., None]:
    """The command with one more option, `--threads`."""

    @wraps(command)
    def limited(threads: int | None = None, **arguments: object) -> None:
        if threads:
            use_threads(threads)
        command(**arguments)

    about = Option(min=1, max=1024, help="Left out, one for each core within the CPU quota.")
    option = Parameter(
        "threads", Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[int | None, about]
    )
    limited.__signature__ = Signature([*signature(command).parameters.values(), option])  # type: ignore[attr-defined]
    return limited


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
