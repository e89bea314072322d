"""The routes that take facts in from a file, and give them out as one."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from factwise.errors import FactwiseError, StoreError
from factwise.files.lines import GZIP_MAGIC
from factwise.knowledge import browsing
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.importers import read_items
from factwise.knowledge.records import Survey, report_json
from factwise.pauses import pause
from factwise.web.bodies import FILE_BODY
from factwise.web.replies import RefusedError, Reply
from factwise.web.scheduler import Scheduler
from factwise.web.schemas import Imported, Preview
from factwise.web.unknown_fields import WarningRoute
from factwise.web.uploads import blamed_on_file, file_name_of

_ROLES = ("term", "definition", "text", "subject", "relation", "object")
_FLAG = re.compile(rf"--(?=(?:encoding|format|{'|'.join(_ROLES)})\b)")
_MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}

Column = Annotated[str | None, Field(description="The table's column for this role.")]


class ImportOptions(BaseModel):
    name: str = Field(description="Its ending tells the format; it becomes the source.")
    source: str | None = Field(None, description="The facts' source, in place of `name`.")
    replace: bool = Field(False, description="Delete that source's facts which the file lacks.")
    format: str | None = None
    encoding: str | None = None
    broader_is_kind: bool = False
    term: Column = None
    definition: Column = None
    text: Column = None
    subject: Column = None
    relation: Column = None
    object: Column = None

    @property
    def columns(self) -> dict[str, str]:
        return {role: name for role in _ROLES if (name := getattr(self, role))}


def fact_file_routes(kb: KnowledgeBase, scheduler: Scheduler) -> APIRouter:
    router = APIRouter(tags=["facts"], route_class=WarningRoute)

    @router.post("/facts/import", response_model=Imported, openapi_extra=FILE_BODY)
    async def import_facts(request: Request, query: Annotated[ImportOptions, Query()]) -> Reply:
        """Add all the facts of the file that is the body, or none."""
        content = await request.body()
        return Reply(await scheduler.beside(lambda: _import(kb, query, content), len(content)))

    @router.post("/facts/preview", response_model=Preview, openapi_extra=FILE_BODY)
    async def preview_facts(request: Request, query: Annotated[ImportOptions, Query()]) -> Reply:
        """What that import would do. A table's refusal has its `columns`, to choose among."""
        content = await request.body()
        return Reply(await scheduler.beside(lambda: _preview(kb, query, content), len(content)))

    @router.get(
        "/facts/export",
        response_class=Response,
        responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}},
    )
    def export_facts(format: Literal["jsonl", "csv"] = "jsonl") -> Response:
        """All facts and hidden texts, as `kb export` writes them."""
        with tempfile.TemporaryDirectory() as folder:
            kb.export(path := Path(folder, f"facts.{format}"))
            headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            return Response(path.read_bytes(), headers=headers, media_type=_MEDIA_TYPES[format])

    return router


def _import(
    kb: KnowledgeBase, options: ImportOptions, content: bytes, *, dry_run: bool = False
) -> dict[str, Any]:
    with _saved(options.name, content) as path:
        report = kb.import_file(
            path,
            format=options.format,
            columns=options.columns,
            progress=lambda _: pause(),
            source=options.source or None,
            replace=options.replace,
            dry_run=dry_run,
            encoding=options.encoding or None,
            broader_is_kind=options.broader_is_kind,
        )
    return report_json(report, replace=options.replace, dry_run=dry_run)


def _preview(kb: KnowledgeBase, options: ImportOptions, content: bytes) -> dict[str, Any]:
    try:
        report = _import(kb, options, content, dry_run=True)
    except StoreError:
        raise
    except FactwiseError as error:
        survey, encoding = Survey(), options.encoding or None
        with suppress(FactwiseError), _saved(options.name, content) as path:
            list(islice(read_items(path, options.format, {}, encoding=encoding, survey=survey), 1))
        raise RefusedError(str(error), 422, **asdict(survey)) from None
    source = options.source or file_name_of(options.name)
    return {**report, "source": source, "stored": browsing.page(kb, source=source, limit=0).total}


@contextmanager
def _saved(name: str, content: bytes) -> Iterator[Path]:
    """The file in a folder of its own, which messages do not name. They name parameters."""
    if content.startswith(GZIP_MAGIC):  # It could unpack to far more than a body may hold.
        raise FactwiseError("body: unpack the file first, or use `factwise kb import`")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, file_name_of(name))
        try:
            with blamed_on_file(path.name):
                path.write_bytes(content)
                yield path
        except StoreError:
            raise
        except FactwiseError as error:
            raise FactwiseError(_FLAG.sub("", str(error).replace(str(path), path.name))) from None
