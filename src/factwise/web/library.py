"""The documents that a request can choose among, and the routes that list and add to them."""

from collections.abc import Mapping
from hashlib import sha256
from itertools import count, islice
from threading import Lock
from typing import Annotated, Any

from cachetools import LRUCache
from fastapi import APIRouter, Query, Request

from factwise.documents import ParsedDocument, read_document
from factwise.errors import FactwiseError
from factwise.retrieval.index import Source, Sources, index_of
from factwise.web.bodies import FILE_BODY, SourceChoice
from factwise.web.replies import RefusedError, Reply
from factwise.web.scheduler import Scheduler
from factwise.web.schemas import ServedDocuments, Uploaded
from factwise.web.served import ServedFolder
from factwise.web.unknown_fields import WarningRoute
from factwise.web.uploads import blamed_on_file, label_of

MAX_UPLOADED_CHARACTERS = 40_000_000
_CHARACTERS_PER_UPLOAD = 2_000
_MOST_LISTED = 100_000


class Library:
    """Uploads stay in memory, until newer ones need their room."""

    def __init__(self, served: ServedFolder, scheduler: Scheduler) -> None:
        self.served, self._scheduler = served, scheduler
        self._lock = Lock()
        self._uploads: LRUCache[str, tuple[str, ParsedDocument]] = LRUCache(
            MAX_UPLOADED_CHARACTERS, lambda own: _CHARACTERS_PER_UPLOAD + len(own[1].text)
        )

    async def refresh(self, choice: SourceChoice | None = None) -> None:
        """Bring the served documents up to date, unless the request does not read them."""
        if choice is None or self._reads_served(choice):
            await self.served.refresh(self._scheduler)

    def add(self, name: str, content: bytes) -> dict[str, Any]:
        with blamed_on_file(name):
            document = read_document(name, content)
            index_of({name: document}).search("")  # Now, and not in a model's turn.
        key = sha256(f"{name}/".encode() + content).hexdigest()[:32]
        with self._lock:
            self._uploads[key] = name, document
        return {
            "id": key,
            "name": name,
            "words": len(document.text.split()),
            "pages": len(document.page_starts) or None,
            "problems": [f"{name}: {warning}" for warning in document.warnings],
        }

    def _reads_served(self, choice: SourceChoice) -> bool:
        if choice.served is None:
            return self.served.is_named and choice.sources is None and choice.uploads is None
        return choice.served

    def chosen(self, choice: SourceChoice) -> Sources | None:
        """What a request names. The served documents alone keep the index that they have."""
        reads_served = self._reads_served(choice)
        if not reads_served and not choice.uploads:
            given: Sources | None = choice.sources
            return given
        if choice.served and not self.served.is_named:
            raise FactwiseError("served: this server has no documents; start it with --source")
        own = [*self._uploaded(choice.uploads or []), *by_name(choice.sources).items()]
        if reads_served and not own:
            if not self.served.documents:
                raise FactwiseError(self.served.problems[0])
            return self.served.documents
        merged: dict[str, Source] = dict(self.served.documents) if reads_served else {}
        for name, source in own:
            first = name or "text"
            names = (f"{first} ({number})" if number > 1 else first for number in count(1))
            merged[next(free for free in names if free not in merged)] = source
        return merged

    def _uploaded(self, keys: list[str]) -> list[tuple[str, ParsedDocument]]:
        with self._lock:
            if gone := [key for key in keys if key not in self._uploads]:
                cause = "uploads: the server does not hold these, or no longer; send them again"
                raise RefusedError(cause, 410, uploads=gone)
            return [self._uploads[key] for key in dict.fromkeys(keys)]


def by_name(sources: Any) -> Mapping[str | None, Any]:
    """Under the names that results give them."""
    if isinstance(sources, list):
        return {str(number): source for number, source in enumerate(sources)}
    return sources if isinstance(sources, Mapping) else {} if sources is None else {None: sources}


def document_routes(library: Library, scheduler: Scheduler) -> APIRouter:
    router = APIRouter(tags=["documents"], route_class=WarningRoute)

    @router.get("/documents", response_model=ServedDocuments)
    async def list_documents(limit: Annotated[int, Query(ge=0, le=_MOST_LISTED)] = 1_000) -> Reply:
        """The documents of `--source`, as their files are now."""
        await library.refresh()
        documents, problems = library.served.documents, library.served.problems
        names = list(islice(documents, limit))
        return Reply({"names": names, "total": len(documents), "problems": problems})

    @router.post("/uploads", response_model=Uploaded, openapi_extra=FILE_BODY)
    async def upload(
        request: Request, name: Annotated[str, Query(description="Its ending tells the format.")]
    ) -> Reply:
        """Read the PDF, Word, HTML, Markdown or text file that is the body, for use as a source."""
        content = await request.body()
        added = await scheduler.beside(lambda: library.add(label_of(name), content), len(content))
        return Reply(added)

    return router
