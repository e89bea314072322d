"""`Checker`: is each sentence of a response supported by its sources?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from factwise.errors import FactwiseError
from factwise.pipelines.checking.judge import Judge, Step
from factwise.pipelines.entailer import EntailmentPipeline
from factwise.pipelines.inputs import Response, checked_response, checked_rows
from factwise.pipelines.predictor import Predictor, pipeline_of
from factwise.retrieval.index import Sources
from factwise.types import CheckedSentence, Pair, Report, Verdict

_BATCH_SENTENCES = 64


class Checker(Predictor[Pair, Verdict]):
    """Checks responses against their sources. Make one with `Checker.load`."""

    _task = "nli"
    _pipeline_class = EntailmentPipeline

    def check(
        self,
        response: str,
        sources: Sources,
        *,
        question: str | None = None,
        facts: Sequence[str] | None = None,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Report:
        """Give a verdict on each sentence of a response.

        Args:
            response: Plain text or Markdown.
            sources: A text, a list of texts, a mapping from name to text, or what `read_documents`
                returns.
            question: What the response answers.
            facts: Facts to read for this call alone.
            threshold: The least score of a supported sentence. Left out, 0.5.
            explain: Whether to set each fact's effect on its sentence's score.
        """
        checked = checked_response(response, sources, facts, question, threshold)
        parts = slices(self, replace(checked, explain=explain), _BATCH_SENTENCES)
        return Report.of(sentence for part in parts for sentence in part)

    def check_many(self, rows: Iterable[Mapping[str, Any] | Sequence[Any]]) -> Iterator[Report]:
        """Check rows lazily, in batches and in order.

        A row is a mapping with the arguments of `check`, or a tuple of response and sources.
        """
        optional = ("facts", "question", "threshold")
        responses = checked_rows(rows, ("response", "sources"), checked_response, optional)
        for number, report in enumerate(reports(self, responses), start=1):
            if isinstance(report, FactwiseError):
                raise FactwiseError(f"row {number}: {report}")
            yield report


def judge_of(predictor: Predictor[Any, Any]) -> Judge:
    """Any predictor with an entailment model can check."""
    pipeline = pipeline_of(predictor)
    return Judge(pipeline.model, pipeline.finder)


def slices(
    predictor: Predictor[Any, Any], response: Response, size: int = 1
) -> Iterator[list[CheckedSentence]]:
    """So many sentences at a time, for a caller that shows progress or shares the processor."""
    judge = judge_of(predictor)
    steps = judge.steps(response)
    while batch := list(islice(steps, size)):
        yield judge.finish(batch)


def reports(
    predictor: Predictor[Any, Any],
    responses: Iterable[Response | FactwiseError],
    *,
    explain: bool = False,
) -> Iterator[Report | FactwiseError]:
    """In order. A response's error takes the place of its report, and the rest go on."""
    judge = judge_of(predictor)
    if explain:
        responses = (replace(r, explain=True) if isinstance(r, Response) else r for r in responses)
    for batch in _batches(judge, responses):
        done = iter(judge.finish([s for steps in batch if isinstance(steps, list) for s in steps]))
        for steps in batch:
            yield Report.of(islice(done, len(steps))) if isinstance(steps, list) else steps


def _batches(
    judge: Judge, responses: Iterable[Response | FactwiseError]
) -> Iterator[list[list[Step] | FactwiseError]]:
    batch: list[list[Step] | FactwiseError] = []
    try:
        for response in responses:
            batch.append(_steps_or_error(judge, response))
            if sum(len(own) if isinstance(own, list) else 1 for own in batch) >= _BATCH_SENTENCES:
                yield batch
                batch = []
    except FactwiseError:
        yield batch  # The rows before a file's fault still get their reports.
        raise
    yield batch


def _steps_or_error(judge: Judge, response: Response | FactwiseError) -> list[Step] | FactwiseError:
    try:
        return response if isinstance(response, FactwiseError) else list(judge.steps(response))
    except FactwiseError as error:
        return error
