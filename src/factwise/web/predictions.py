"""The routes that predict."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request

from factwise.artifacts.folder import TASK_NAMES
from factwise.errors import FactwiseError
from factwise.pipelines.checker import reports
from factwise.pipelines.runs import AnyPredictor, outcomes
from factwise.types import Answer, Report, Task, Verdict
from factwise.web import bodies
from factwise.web.batcher import Batcher
from factwise.web.bodies import MAX_BATCH_ROWS, PairRow, QuestionRow, ResponseRow, Row
from factwise.web.library import Library
from factwise.web.queries import (
    add_margins,
    batch_row,
    ignored_sources,
    own_text,
    query_of,
    record_of,
)
from factwise.web.replies import Reply, with_warnings
from factwise.web.scheduler import Scheduler
from factwise.web.schemas import Results
from factwise.web.unknown_fields import MAX_WARNINGS, WarningRoute, unknown_fields

# A body up to this size shares a batch with others. A larger one would hold them up.
_SMALL_BYTES = 2_000

SingleRequest = bodies.PairRequest | bodies.QuestionRequest | bodies.ResponseRequest


class Predictions:
    def __init__(
        self, predictors: Mapping[Task, AnyPredictor], library: Library, scheduler: Scheduler
    ) -> None:
        self._predictors, self._library, self._scheduler = predictors, library, scheduler
        self._batchers = {
            task: Batcher(partial(_outcomes, predictor), scheduler)
            for task, predictor in predictors.items()
        }

    async def one(self, task: Task, body: SingleRequest, size: int) -> Reply:
        predictor = predictor_for(self._predictors, task)
        sources = own_text(body)
        if sources is not None and size <= _SMALL_BYTES and not body.explain:
            result = await self._batchers[task].predict(query_of(body, sources))
        else:
            if sources is None:
                await self._library.refresh(body)
            sources, run = self._sources(body), _runner(type(body))
            result = await self._scheduler.in_turns(
                lambda: next(run(predictor, [query_of(body, sources)], explain=body.explain)), size
            )
        if isinstance(result, FactwiseError):
            raise result
        record = record_of(body.id, result)
        if margin := getattr(body, "margin", 0):
            add_margins(record, sources, margin)
        return Reply(with_warnings(record, ignored_sources(body)))

    async def many(
        self, task: Task, kind: type[Row], body: bodies.BatchRequest, size: int
    ) -> Reply:
        if len(body.rows) > MAX_BATCH_ROWS:
            raise HTTPException(413, f"rows: over the limit of {MAX_BATCH_ROWS:,}; send fewer")
        predictor = predictor_for(self._predictors, task)
        await self._library.refresh()

        def work() -> Reply:
            rows = [batch_row(kind, given, body) for given in body.rows]
            results = _runner(kind)(predictor, map(self._query, rows), explain=body.explain)
            records = list(map(partial(_batch_record, kind), body.rows, rows, results))
            warnings = dict.fromkeys(f"rows: {w}" for r in records for w in r.get("warnings", ()))
            return Reply(with_warnings({"results": records}, list(warnings)[:MAX_WARNINGS]))

        return await self._scheduler.in_turns(work, size)

    def _sources(self, row: Row) -> Any:
        return self._library.chosen(row) if (text := own_text(row)) is None else text

    def _query(self, row: Row | FactwiseError) -> Any:
        try:
            return row if isinstance(row, FactwiseError) else query_of(row, self._sources(row))
        except FactwiseError as error:
            return error


def predictor_for(predictors: Mapping[Task, AnyPredictor], task: Task) -> AnyPredictor:
    if task not in predictors:
        cause = f"this server has no model for {TASK_NAMES[task]}; start it with --model {task}"
        raise HTTPException(404, cause)
    return predictors[task]


def prediction_routes(predictions: Predictions) -> APIRouter:
    router = APIRouter(tags=["predictions"], route_class=WarningRoute)

    @router.post("/check", response_model=Report)
    async def check(request: Request, body: bodies.ResponseRequest) -> Reply:
        """Give a verdict on each sentence of a response. Offsets count Unicode code points."""
        return await predictions.one("nli", body, len(await request.body()))

    @router.post("/entail", response_model=Verdict)
    async def entail(request: Request, body: bodies.PairRequest) -> Reply:
        """Judge whether a premise, or a document, entails a claim."""
        return await predictions.one("nli", body, len(await request.body()))

    @router.post("/answer", response_model=Answer)
    async def answer(request: Request, body: bodies.QuestionRequest) -> Reply:
        """Answer a question with a span of its context. Offsets count Unicode code points."""
        return await predictions.one("qa", body, len(await request.body()))

    @router.post("/check/batch", response_model=Results[Report])
    async def check_batch(request: Request, body: bodies.ResponseBatchRequest) -> Reply:
        """`results` has a report or an `error` for each row, in order."""
        return await predictions.many("nli", ResponseRow, body, len(await request.body()))

    @router.post("/entail/batch", response_model=Results[Verdict])
    async def entail_batch(request: Request, body: bodies.PairBatchRequest) -> Reply:
        """`results` has a verdict or an `error` for each row, in order."""
        return await predictions.many("nli", PairRow, body, len(await request.body()))

    @router.post("/answer/batch", response_model=Results[Answer])
    async def answer_batch(request: Request, body: bodies.QuestionBatchRequest) -> Reply:
        """`results` has an answer or an `error` for each row, in order."""
        return await predictions.many("qa", QuestionRow, body, len(await request.body()))

    return router


def _runner(kind: type[Row]) -> Any:
    return reports if issubclass(kind, ResponseRow) else _outcomes


def _outcomes(
    predictor: AnyPredictor, queries: Iterable[Any], *, explain: bool = False
) -> Iterator[Any]:
    return (outcome for _, outcome in outcomes(predictor, queries, explain=explain))


def _batch_record(
    kind: type[Row], given: object, row: Row | FactwiseError, result: object
) -> Mapping[str, Any]:
    fields = given if isinstance(given, dict) else {}
    warnings = unknown_fields(fields, kind.model_fields)
    if isinstance(row, Row):
        return with_warnings(record_of(row.id, result), warnings + ignored_sources(row))
    id_ = fields.get("id")
    return with_warnings(record_of(id_ if isinstance(id_, str | int) else None, result), warnings)
