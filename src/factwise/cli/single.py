"""`entail` and `answer`: one pair, or one question."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, show
from factwise.cli.sources import read_sources
from factwise.errors import FactwiseError

Files = Annotated[
    list[Path] | None,
    Option("--file", "--source", help="A document, or a folder of them. Repeatable."),
]


def entail(
    texts: Annotated[list[str], Argument(metavar="[PREMISE] HYPOTHESIS")],
    file: Files = None,
    fact: options.Facts = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    explain: options.Explain = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Judge whether a premise, or some documents, entail a claim."""
    if len(texts) != (1 if file else 2):
        raise FactwiseError(
            "give a premise and a hypothesis, each in quotes, or --file and a claim"
        )
    from factwise.pipelines.inputs import checked_claim, checked_pair

    if file:
        pair = checked_claim(read_sources(file), texts[0], fact)
    else:
        pair = checked_pair(texts[0], texts[1], fact)

    from factwise.cli.views import fact_lines, verdict_lines
    from factwise.pipelines.runs import ranked, updated_words
    from factwise.types import as_json

    entailer = ModelOptions(model, kb, background, device, exact).load("nli")
    (verdict,) = ranked(entailer, pair, explain=explain, top=1)
    if json:
        print(json_line(as_json(verdict)))
        return
    show(verdict_lines(verdict, pair.premise))
    show(fact_lines(verdict, updated_words(entailer, pair) if explain else None))


def answer(
    question: str,
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", show_default=False, help="The same as --file."),
    ] = None,
    context: Annotated[str | None, Option(help="The text that holds the answer.")] = None,
    file: Files = None,
    top: Annotated[int, Option(min=1, help="How many answers; in JSON, one a line.")] = 1,
    fact: options.Facts = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    explain: options.Explain = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Answer a question with a span of a text or of documents, or say that none does."""
    files = [*(file or []), *(paths or [])]
    if (context is None) == (not files):
        raise FactwiseError(
            "put the question in quotes, and give the text either with --context or with --file"
        )
    from factwise.pipelines.answerer import search_of
    from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_query, checked_text

    checked_query(question, "question")
    sources = (
        read_sources(files) if files else checked_text(context, "context", MAX_DOCUMENT_CHARACTERS)
    )
    search = search_of(question, sources, fact, top)

    from factwise.cli.views import answer_lines, fact_lines, unanswered_lines
    from factwise.pipelines.runs import ranked, updated_words
    from factwise.types import as_json

    answerer = ModelOptions(model, kb, background, device, exact).load("qa")
    answers = ranked(answerer, search, explain=explain, top=top)
    if json:
        print(*(json_line(as_json(own)) for own in answers), sep="\n")
        return
    updated = updated_words(answerer, search) if explain else None
    if not answers[0].found:
        show([*unanswered_lines(answers), *fact_lines(answers[0], updated)])
        return
    for own in answers:
        show([*answer_lines(own), *fact_lines(own, updated)])
