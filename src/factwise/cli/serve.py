"""`serve`: the HTTP API and the page."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import progress, warn
from factwise.errors import FactwiseError, needs_extra


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="FACTWISE_TOKEN", help="The secret that requests must carry.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="A further name under which clients reach this server.")
    ] = None,
    kb: Annotated[Path, Option(help="The team's facts. Made if missing.")] = Path("facts.db"),
    source: Annotated[
        list[Path] | None,
        Option(help="A folder or file of documents to check against. Repeatable."),
    ] = None,
    model: Annotated[
        list[str] | None, Option(help="One for each task to serve. Left out, nli and qa.")
    ] = None,
    background: options.Background = "default",
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Start the HTTP API, and a page where a team checks answers and keeps its facts."""
    with needs_extra("serving"):
        from factwise.web.guard import Access
        from factwise.web.server import listen, run

    access = Access.of(host, token, allow_host or [])
    common = ModelOptions(None, kb, background, device, exact)
    choices = [replace(common, model=name) for name in model or ("nli", "qa")]
    by_task = {task: choice for choice in choices if (task := choice.task())}
    if len(by_task) < len(choices):
        raise FactwiseError("two of the models are for the same task; give one for each")

    from factwise.knowledge.base import KnowledgeBase
    from factwise.web.app import make_app
    from factwise.web.served import ServedFolder
    from factwise.web.warm_up import warm_up

    with listen(host, port) as listener, KnowledgeBase(kb) as base:
        with progress("documents") as advance:
            served = ServedFolder(source or [], lambda _, done, total: advance(done, total))
        predictors = {task: choice.load(task) for task, choice in by_task.items()}
        warm_up(predictors)
        app = make_app(predictors, base, access, served)
        name = f"[{host}]" if ":" in host else host
        warn(f"serving on http://{name}:{listener.getsockname()[1]} with the facts in {kb}")
        for problem in served.documents.problems:
            warn(problem)
        if allow_host and not token:
            warn("whoever can reach this server by that name can change its facts; set a token")
        run(app, listener)
