"""The routes that predict."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from factwise.artifacts.folder import TASK_NAMES
from factwise.errors import FactwiseError, first_problem
from factwise.types import Answer, Example, Task, Verdict, as_json
from factwise.web.batcher import Batcher
from factwise.web.bodies import (
    MAX_BATCH_ROWS,
    BatchRequest,
    PairRequest,
    PairRow,
    QuestionRequest,
    QuestionRow,
)
from factwise.web.replies import Reply


def prediction_routes(batchers: Mapping[Task, Batcher]) -> APIRouter:
    router = APIRouter(tags=["predictions"])

    def batcher(task: Task) -> Batcher:
        if task not in batchers:
            cause = f"this server has no model for {TASK_NAMES[task]}; start it with --model {task}"
            raise HTTPException(404, cause)
        return batchers[task]

    async def one(task: Task, body: PairRequest | QuestionRequest) -> Reply:
        (result,) = await batcher(task).predict([body.checked()], explain=body.explain)
        if isinstance(result, FactwiseError):
            raise result
        return Reply(_record(body.id, result))

    async def many(task: Task, kind: type[PairRow | QuestionRow], body: BatchRequest) -> Reply:
        if len(body.rows) > MAX_BATCH_ROWS:
            raise HTTPException(413, f"rows: over the limit of {MAX_BATCH_ROWS:,}; send fewer")
        rows = await run_in_threadpool(lambda: [_checked(kind, row) for row in body.rows])
        results = await batcher(task).predict([row for _, row in rows], explain=body.explain)
        return Reply({"results": list(map(_record, (id_ for id_, _ in rows), results))})

    @router.post("/entail", response_model=Verdict)
    async def entail(body: PairRequest) -> Reply:
        """Judge whether a premise, or a document, entails a claim."""
        return await one("nli", body)

    @router.post("/answer", response_model=Answer)
    async def answer(body: QuestionRequest) -> Reply:
        """Answer a question with a span of its context. Offsets count Unicode code points."""
        return await one("qa", body)

    @router.post("/entail/batch")
    async def entail_batch(body: BatchRequest) -> Reply:
        """`results` has a verdict or an `error` for each row, in order."""
        return await many("nli", PairRow, body)

    @router.post("/answer/batch")
    async def answer_batch(body: BatchRequest) -> Reply:
        """`results` has an answer or an `error` for each row, in order."""
        return await many("qa", QuestionRow, body)

    return router


def _checked(
    kind: type[PairRow | QuestionRow], row: object
) -> tuple[object, Example | FactwiseError]:
    id_ = row.get("id") if isinstance(row, dict) else None
    id_ = id_ if isinstance(id_, str | int) else None
    try:
        valid = kind.model_validate(row)
        return valid.id, valid.checked()
    except ValidationError as error:
        return id_, FactwiseError(first_problem(error))
    except FactwiseError as error:
        return id_, error


def _record(id_: object, result: Any) -> dict[str, Any]:
    fields = {"error": str(result)} if isinstance(result, FactwiseError) else as_json(result)
    return fields if id_ is None else {"id": id_, **fields}
