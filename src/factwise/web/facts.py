"""The routes that show and change facts. A change is on disk before its reply is sent."""

import re
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool

from factwise.errors import FactwiseError
from factwise.files.lines import GZIP_MAGIC
from factwise.knowledge.base import KnowledgeBase, hidden_among, hidden_texts
from factwise.knowledge.records import report_json
from factwise.types import Fact, fact_json
from factwise.web.bodies import FactRequest, HideRequest
from factwise.web.replies import Reply

_UPLOAD = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}
_LONGEST_NAME = 60
_MOST_LISTED = 1_000_000


def fact_routes(kb: KnowledgeBase) -> APIRouter:
    router = APIRouter(tags=["facts"])

    @router.get("/facts")
    def list_facts(
        term: Annotated[str | None, Query(description="Only the facts about this term.")] = None,
        limit: Annotated[int, Query(ge=0, le=_MOST_LISTED)] = 100,
    ) -> Reply:
        """Newest first. `more` says whether the limit left some out."""
        facts = kb.search(term or None, limit=limit + 1)
        hidden = hidden_among(kb, facts)
        listed = [{**fact_json(fact), "hidden": fact in hidden} for fact in facts[:limit]]
        return Reply({"facts": listed, "more": len(facts) > limit})

    @router.post("/facts", response_model=Fact)
    def add_fact(body: FactRequest) -> Reply:
        """Store a fact. The next prediction reads it."""
        return Reply(fact_json(kb.add(body.text)))

    @router.delete("/facts/{id}")
    def delete_fact(id: int) -> Reply:
        if not kb.remove(id):
            raise HTTPException(404, "id: no fact has this id")
        return Reply({"removed": 1})

    @router.post("/facts/import", openapi_extra={"requestBody": _UPLOAD})
    async def import_facts(
        request: Request,
        name: Annotated[
            str, Query(description="Its ending tells the format; it becomes the source.")
        ],
    ) -> Reply:
        """Add all the facts of the file that is the body, or none."""
        return await run_in_threadpool(_import, kb, name, await request.body())

    @router.get("/hidden")
    def list_hidden() -> Reply:
        """The texts that are switched off, in lower case."""
        return Reply({"hidden": hidden_texts(kb)})

    @router.post("/hidden")
    def hide_fact(body: HideRequest) -> Reply:
        """Switch a stored or a background fact off, or on again."""
        kb.hide(body.text, undo=not body.hidden)
        return Reply({"text": body.text, "hidden": body.hidden})

    return router


def _import(kb: KnowledgeBase, name: str, content: bytes) -> Reply:
    if content.startswith(GZIP_MAGIC):  # It could unpack to far more than a body may hold.
        raise FactwiseError("body: unpack the file first, or use `factwise kb import`")
    # The name is only a label: the file lies in a folder of its own.
    label = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", name)[-1])[-_LONGEST_NAME:].strip(". ")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, label or "upload")
        path.write_bytes(content)
        try:
            return Reply(report_json(kb.import_file(path)))
        except FactwiseError as error:
            raise FactwiseError(str(error).replace(str(path), path.name)) from error.__cause__
