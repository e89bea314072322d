"""The application: routes, errors and the page."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from factwise.errors import FactwiseError, StoreError
from factwise.knowledge.base import KnowledgeBase
from factwise.pipelines.runs import AnyPredictor
from factwise.types import Task
from factwise.web.batcher import Batcher
from factwise.web.bodies import Refusal
from factwise.web.facts import fact_routes
from factwise.web.guard import Access, Guard
from factwise.web.predictions import prediction_routes
from factwise.web.replies import Reply, refusal


def make_app(predictors: Mapping[Task, AnyPredictor], kb: KnowledgeBase, access: Access) -> FastAPI:
    """`kb` should be opened apart from the predictors', so that an import does not hold them up."""
    # The stock documentation pages load scripts from other hosts.
    app = FastAPI(title="factwise", version=version("factwise"), docs_url=None, redoc_url=None)
    # One thread for all models, as each uses every core.
    executor = ThreadPoolExecutor(1, "factwise-model")
    batchers = {task: Batcher(predictor, executor) for task, predictor in predictors.items()}
    refusals: dict[int | str, dict[str, Any]] = {code: {"model": Refusal} for code in ("4XX", 503)}
    app.include_router(prediction_routes(batchers), prefix="/v1", responses=refusals)
    app.include_router(fact_routes(kb), prefix="/v1", responses=refusals)

    @app.get("/health")
    async def health() -> Reply:
        return Reply({"status": "ok", "tasks": sorted(predictors)})

    @app.exception_handler(FactwiseError)
    async def bad_input(_: Request, error: FactwiseError) -> Reply:
        if isinstance(error, StoreError):
            return refusal(503, str(error).replace(str(kb.path), "the knowledge base"))
        return refusal(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_request(_: Request, error: RequestValidationError) -> Reply:
        problem = error.errors()[0]
        if problem["type"] == "json_invalid" or tuple(problem["loc"]) == ("body",):
            return refusal(422, "body: send a JSON object, with Content-Type: application/json")
        return refusal(422, f"{'.'.join(map(str, problem['loc'][1:]))}: {problem['msg']}")

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Reply:
        return refusal(error.status_code, error.detail, error.headers)

    page = Path(__file__).with_name("page")
    app.mount("/page", StaticFiles(directory=page))
    app.get("/", include_in_schema=False)(lambda: FileResponse(page / "index.html"))
    app.add_middleware(Guard, access=access)
    return app
