"""The routes that show and change facts. A change is on disk before its reply is sent."""

from threading import Lock
from typing import Annotated

from cachetools import LRUCache
from fastapi import APIRouter, HTTPException, Query

from factwise.knowledge import browsing
from factwise.knowledge.base import KnowledgeBase, hidden_texts
from factwise.knowledge.records import StoredFact
from factwise.types import fact_json
from factwise.web import schemas
from factwise.web.bodies import FactRequest, HideRequest, SourceRequest
from factwise.web.replies import Reply
from factwise.web.unknown_fields import WarningRoute

MAX_RESTORABLE_FACTS = 200_000
_MOST_LISTED = 1_000_000
_LAST_OFFSET = 1_000_000_000


class Trash:
    """The latest deletions, by a fact's id or a source's name, until the server stops."""

    def __init__(self) -> None:
        self._facts: LRUCache[int | str, list[StoredFact]] = LRUCache(MAX_RESTORABLE_FACTS, len)
        self._lock = Lock()

    def keep(self, key: int | str, facts: list[StoredFact]) -> None:
        with self._lock:
            self._facts.pop(key, None)
            if len(facts) <= MAX_RESTORABLE_FACTS:
                self._facts[key] = facts

    def restore(self, key: int | str, kb: KnowledgeBase) -> int:
        with self._lock:
            if key not in self._facts:
                raise HTTPException(404, "this was not deleted here, or too long ago to be undone")
            restored = browsing.restore(kb, self._facts[key])
            del self._facts[key]
            return restored


def fact_routes(kb: KnowledgeBase) -> APIRouter:
    router = APIRouter(tags=["facts"], route_class=WarningRoute)
    trash = Trash()

    @router.get("/facts", response_model=schemas.FactPage)
    def list_facts(
        term: Annotated[str | None, Query(description="Its last word may be unfinished.")] = None,
        source: str | None = None,
        offset: Annotated[int, Query(ge=0, le=_LAST_OFFSET)] = 0,
        limit: Annotated[int, Query(ge=0, le=_MOST_LISTED)] = 100,
    ) -> Reply:
        """Newest first. `total` counts all that match, and `more` says whether others follow."""
        page = browsing.page(kb, term=term, source=source or None, offset=offset, limit=limit)
        listed = [{**fact_json(fact), "hidden": fact in page.hidden} for fact in page.facts]
        return Reply({"facts": listed, "more": offset + limit < page.total, "total": page.total})

    @router.post("/facts", response_model=schemas.Added)
    def add_fact(body: FactRequest) -> Reply:
        """Store a fact. The next prediction reads it."""
        present = {"present": True} if browsing.holds(kb, body.text) else {}
        return Reply({**fact_json(kb.add(body.text)), **present})

    @router.get("/facts/sources", response_model=schemas.FactSources)
    def list_sources() -> Reply:
        """Where the facts came from, the largest source first."""
        counts = browsing.sources(kb).items()
        return Reply({"sources": [{"name": name, "facts": count} for name, count in counts]})

    @router.delete("/facts/sources", response_model=schemas.Removed)
    def remove_source(name: str) -> Reply:
        """Delete all the facts from a source."""
        if not (taken := browsing.take(kb, source=name)):
            raise HTTPException(404, "name: no fact has this source")
        trash.keep(name, taken)
        return Reply({"removed": len(taken)})

    @router.post("/facts/sources/restore", response_model=schemas.Restored)
    def restore_source(body: SourceRequest) -> Reply:
        """Undo the removal of a source."""
        return Reply({"restored": trash.restore(body.name, kb)})

    @router.patch("/facts/{id}", response_model=schemas.Stored)
    def edit_fact(id: int, body: FactRequest) -> Reply:
        """Give a fact a new text. It keeps its id and source, and is switched on."""
        return Reply(fact_json(kb.edit(id, body.text)))

    @router.delete("/facts/{id}", response_model=schemas.Removed)
    def delete_fact(id: int) -> Reply:
        if not (taken := browsing.take(kb, id)):
            raise HTTPException(404, "id: no fact has this id")
        trash.keep(id, taken)
        return Reply({"removed": 1})

    @router.post("/facts/{id}/restore", response_model=schemas.Restored)
    def restore_fact(id: int) -> Reply:
        """Undo the deletion of a fact. It gets its id and source back."""
        return Reply({"restored": trash.restore(id, kb)})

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
