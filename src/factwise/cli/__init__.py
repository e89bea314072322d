"""The `factwise` command. Its modules import torch only inside the commands that need it."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from factwise.cli import analyze, check, curate, evaluate, kb, predict, serve, single, train
from factwise.cli.options import with_threads
from factwise.cli.output import warn
from factwise.errors import FactwiseError, needs_full_install
from factwise.runtime.kernels import limit_kernel_caches
from factwise.runtime.threads import thread_count, use_threads

_INTERRUPTED, _BROKEN_PIPE = 130, 141

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    check.check,
    single.entail,
    single.answer,
    predict.predict,
    evaluate.evaluate,
    train.train,
    analyze.analyze,
    serve.serve,
):
    app.command()(with_threads(command))
kb.app.command()(curate.suggest)
kb.app.command()(with_threads(curate.review))
app.add_typer(kb.app, name="kb")


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Entailment and question answering with models that read your facts at run time."""
    if show_version or context.invoked_subcommand is None:
        from importlib.metadata import version

        typer.echo(f"factwise {version('factwise')}" if show_version else context.get_help())
        raise typer.Exit


def main() -> None:
    limit_kernel_caches()
    use_threads(thread_count())  # NumPy and torch know nothing of a container's quota.
    # As an exception, which removes half-written files on its way.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("factwise")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())
    # Loading makes many objects and little garbage, and at the end none needs to be looked for.
    gc.set_threshold(10_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status. Every failure is one line."""
    try:
        with needs_full_install("this command"):
            status = app(arguments, prog_name="factwise", standalone_mode=False)
        sys.stdout.flush()
    except FactwiseError as error:
        warn(str(error))
        return 1
    except typer.TyperException as error:
        warn(f"{' '.join(error.format_message().split())} See --help.")
        return error.exit_code
    except typer.Abort:
        return _INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"{error.filename or 'the output'}: {error.strerror}")
        # Else Python would try to flush the rest once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE if isinstance(error, BrokenPipeError) else 1
    return int(status or 0)
