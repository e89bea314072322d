"""`entail` and `answer`: one pair, or one question."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from factwise.cli import options
from factwise.cli.options import ModelOptions
from factwise.cli.output import json_line, show
from factwise.errors import FactwiseError, file_error


def entail(
    texts: Annotated[list[str], Argument(metavar="[PREMISE] HYPOTHESIS")],
    file: Annotated[Path | None, Option(help="A document to use as the premise.")] = None,
    fact: options.Facts = None,
    model: options.Model = None,
    kb: options.Kb = None,
    background: options.Background = "default",
    json: options.Json = False,
    explain: options.Explain = False,
    device: options.Device = None,
    exact: options.Exact = False,
) -> None:
    """Judge whether a premise, or a document, entails a claim."""
    if len(texts) != (1 if file else 2):
        raise FactwiseError(
            "give a premise and a hypothesis, each in quotes, or --file and a claim"
        )
    from factwise.pipelines.inputs import checked_pair

    pair = checked_pair(_document(file) if file else texts[0], texts[-1], fact)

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
    context: Annotated[str | None, Option(help="The text that holds the answer.")] = None,
    file: Annotated[list[Path] | None, Option(help="A document to search. Repeatable.")] = None,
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
    """Answer a question with a span of a text, or of several documents."""
    if (context is None) == (not file):
        raise FactwiseError("give the text either with --context or with --file")
    from factwise.pipelines.inputs import checked_question, checked_search

    if file:
        query = checked_search(question, {str(path): _document(path) for path in file}, fact)
    else:
        query = checked_question(question, context, fact)

    from factwise.cli.views import answer_lines, fact_lines
    from factwise.pipelines.runs import ranked, updated_words
    from factwise.types import as_json

    answerer = ModelOptions(model, kb, background, device, exact).load("qa")
    answers = ranked(answerer, query, explain=explain, top=top)
    texts = {document.name: document.text() for document in query.documents}
    updated = updated_words(answerer, query) if explain and not json else None
    for found in answers:
        if json:
            print(json_line(as_json(found)))
        else:
            show([*answer_lines(found, texts[found.document]), *fact_lines(found, updated)])


def _document(path: Path) -> str:
    from factwise.files.lines import read_text
    from factwise.text.checks import MAX_DOCUMENT_CHARACTERS
    from factwise.text.tokens import has_token

    if not has_token(text := read_text(path, limit=MAX_DOCUMENT_CHARACTERS)):
        raise file_error(path, "the document is empty")
    return text
