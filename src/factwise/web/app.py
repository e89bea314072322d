"""The application: routes, errors and the page."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from factwise.errors import FactwiseError, StoreError
from factwise.knowledge.base import KnowledgeBase
from factwise.pipelines.runs import AnyPredictor
from factwise.types import Task
from factwise.web.curation import curation_routes
from factwise.web.departures import CancelOnDeparture
from factwise.web.fact_files import fact_file_routes
from factwise.web.facts import fact_routes
from factwise.web.guard import Access, Guard
from factwise.web.library import Library, document_routes
from factwise.web.page_files import page_routes
from factwise.web.predictions import Predictions, prediction_routes
from factwise.web.replies import RefusedError, Reply, refusal
from factwise.web.scheduler import Scheduler
from factwise.web.schemas import Refusal
from factwise.web.served import ServedFolder


def make_app(
    predictors: Mapping[Task, AnyPredictor],
    kb: KnowledgeBase,
    access: Access,
    served: ServedFolder | None = None,
) -> FastAPI:
    """`kb` should be opened apart from the predictors', so that an import does not hold them up."""
    # The stock documentation pages load scripts from other hosts.
    app = FastAPI(title="factwise", version=version("factwise"), docs_url=None, redoc_url=None)
    app.state.scheduler = scheduler = Scheduler()
    library = Library(served or ServedFolder([]), scheduler)
    refusals: dict[int | str, dict[str, Any]] = {code: {"model": Refusal} for code in ("4XX", 503)}
    for router in (
        prediction_routes(Predictions(predictors, library, scheduler)),
        document_routes(library, scheduler),
        fact_file_routes(kb, scheduler),
        fact_routes(kb),
        curation_routes(kb, predictors, library, scheduler),
    ):
        app.include_router(router, prefix="/v1", responses=refusals)
    app.include_router(page_routes())

    @app.get("/health")
    async def health() -> Reply:
        return Reply({"status": "ok", "tasks": sorted(predictors)})

    @app.exception_handler(FactwiseError)
    async def bad_input(_: Request, error: FactwiseError) -> Reply:
        if isinstance(error, RefusedError):
            return error.reply
        message = str(error).replace(str(kb.path), "the knowledge base")
        return refusal(503 if isinstance(error, StoreError) else 422, message)

    @app.exception_handler(RequestValidationError)
    async def bad_request(_: Request, error: RequestValidationError) -> Reply:
        problem = error.errors()[0]
        if problem["type"] == "json_invalid" or tuple(problem["loc"]) == ("body",):
            return refusal(422, "body: send a JSON object, with Content-Type: application/json")
        return refusal(422, f"{'.'.join(map(str, problem['loc'][1:]))}: {problem['msg']}")

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Reply:
        return refusal(error.status_code, error.detail, error.headers)

    app.add_middleware(CancelOnDeparture)
    app.add_middleware(Guard, access=access)
    return app
