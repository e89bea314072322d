"""`train`. Its flags are the fields of `TrainingConfig`."""

import sys
from collections.abc import Iterator
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from typer import Argument, Option

from factwise.cli.output import progress
from factwise.training.config import TrainingConfig, read_training_config


def train(config: Path | None, **flags: Any) -> None:
    """Train a model. After a kill, the same command resumes."""
    settings = read_training_config(config, {k: v for k, v in flags.items() if v not in (None, [])})

    from tqdm import tqdm

    from factwise.training import run
    from factwise.training.distributed import ProcessGroup
    from factwise.training.loop import Listener

    leads = ProcessGroup(settings.device).leads
    with progress("steps", shown=leads) as advance:
        record = run.train(settings, Listener(lambda line: tqdm.write(line, sys.stderr), advance))
    if leads:
        best = max((check["dev"] for check in record["checks"]), default=None)
        print(f"wrote {settings.output}" + ("" if best is None else f", with {best:.2f} on dev"))


def _parameters() -> Iterator[Parameter]:
    about = Argument(help="A TOML file of these settings. Flags override it.")
    yield Parameter(
        "config", Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[Path | None, about]
    )
    for name, field in TrainingConfig.model_fields.items():
        # Values stay text here, so that a flag and a file are checked alike.
        is_list = get_origin(field.annotation) is list
        kind: Any = bool if field.annotation is bool else list[str] if is_list else str
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        has_default = not field.is_required() and field.default not in (None, [])
        option = Option(
            *(["--output", "-o"] if name == "output" else []),
            help=f"{field.description}" + (f" Default: {field.default}." if has_default else ""),
            metavar="|".join(choices) or (None if kind is bool else "VALUE"),
        )
        yield Parameter(
            name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
        )


train.__signature__ = Signature(list(_parameters()))  # type: ignore[attr-defined]
train.__annotations__ = {}
