"""The one exception that users see."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

NOT_IN_SLIM = ("accelerate", "matplotlib", "pyarrow", "torch", "transformers")


class FactwiseError(Exception):
    """Bad input, a damaged file or a passed limit. The message is one line."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


class StoreError(FactwiseError):
    """The knowledge base's file failed, through no fault of the input."""


def file_error(path: str | PathLike[str], cause: str, *, row: int | None = None) -> FactwiseError:
    """Build the usual message: file, row, then the cause and its remedy."""
    place = f"{path}" if row is None else f"{path}, row {row}"
    return FactwiseError(f"{place}: {cause}")


def excerpt(value: object, width: int = 60) -> str:
    """Quote a user's value in a message without flooding it."""
    quoted = repr(value)
    return quoted if len(quoted) <= width else f"{quoted[: width - 3]}..."


@contextmanager
def needs_extra(job: str) -> Iterator[None]:
    """Around the import of a library that a plain install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FactwiseError(f"{job} needs {error.name}; run: pip install 'factwise[all]'") from None


@contextmanager
def needs_full_install(job: str) -> Iterator[None]:
    """Around the import of what the slim install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (name := (error.name or "").partition(".")[0]) not in NOT_IN_SLIM:
            raise
        raise FactwiseError(
            f"{job} needs {name}, which the slim install lacks; run: pip install 'factwise[all]'"
        ) from None


def first_problem(error: "ValidationError") -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]
