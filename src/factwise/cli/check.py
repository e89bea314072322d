"""`check`: a verdict on each sentence of a response."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, progress, show
from factwise.errors import excerpt, file_error

NOT_SUPPORTED = 3
_SENTENCES_A_STEP = 8


def check(
    source: Annotated[list[Path], Option(help="Documents or folders to check against.")],
    texts: Annotated[list[str] | None, Argument(metavar="[RESPONSE]", show_default=False)] = None,
    response_file: Annotated[
        Path | None, Option(help="Read the response from this file, or from - for standard input.")
    ] = None,
    question: Annotated[str | None, Option(help="The question that the response answers.")] = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The least score that passes. Left out, 0.5.")
    ] = None,
    fact: options.Facts = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    explain: options.Explain = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Check each sentence of a response against its sources. Exits 3 if any is not supported."""
    text, paths = _response_and_sources(texts or [], response_file, source)
    from dataclasses import replace

    from factwise.cli.report_view import report_lines
    from factwise.cli.sources import read_sources
    from factwise.pipelines.checker import slices
    from factwise.pipelines.checking.claims import claims_of
    from factwise.pipelines.inputs import checked_response
    from factwise.types import Report, as_json

    response = checked_response(text, [], fact, question, threshold)
    response = replace(response, sources=read_sources(paths), explain=explain)
    checker = ModelOptions(model, kb, background, device, exact).load("nli")
    sentences, total = [], len(claims_of(response.text, response.question))
    with progress("sentences") as advance:
        for part in slices(checker, response, _SENTENCES_A_STEP):
            sentences += part
            advance(len(sentences), total)
    report = Report.of(sentences)
    if json:
        print(json_line(as_json(report)))
    else:
        show(report_lines(report))
    if not report.supported:
        raise Exit(NOT_SUPPORTED)


def _response_and_sources(
    texts: list[str], response_file: Path | None, paths: list[Path]
) -> tuple[str, list[Path]]:
    """`--source docs/*.md` leaves all but its first path among the arguments."""
    from factwise.files.lines import read_text
    from factwise.pipelines.inputs import MAX_RESPONSE_CHARACTERS
    from factwise.text.tokens import has_token

    # Unlike pathlib's, this test takes a text that is too long for a file's name.
    more = [text for text in texts if os.path.exists(text)]  # noqa: PTH110
    others = [text for text in texts if text not in more]
    if len(others) > (response_file is None):
        stray = excerpt(others[-1])
        raise BadParameter(
            f"{stray} is no file, and the response is given already; put it in quotes."
        )
    if response_file is None and not others:
        raise BadParameter("give the response in quotes, or its file with --response-file.")
    text = read_text(response_file, limit=MAX_RESPONSE_CHARACTERS) if response_file else others[0]
    if response_file and not has_token(text):
        raise file_error(response_file, "the response is empty")
    return text, [*paths, *map(Path, more)]
