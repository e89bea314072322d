"""The routes that suggest facts and find conflicts among them."""

from collections.abc import Mapping
from typing import cast

from fastapi import APIRouter, Request

from factwise.curation.judge import Judge
from factwise.curation.results import as_json
from factwise.curation.review import review
from factwise.curation.suggestions import suggest
from factwise.documents import ParsedDocument
from factwise.errors import FactwiseError
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.browsing import dismiss
from factwise.pipelines.entailer import Entailer
from factwise.pipelines.runs import AnyPredictor
from factwise.retrieval.index import Sources, index_of
from factwise.types import Task, fact_json
from factwise.web import schemas
from factwise.web.bodies import DismissRequest, FactRequest, SourceChoice
from factwise.web.library import Library
from factwise.web.predictions import predictor_for
from factwise.web.replies import Reply
from factwise.web.scheduler import Scheduler
from factwise.web.unknown_fields import WarningRoute

SUGGESTED_SOURCE = "suggestions"


def curation_routes(
    kb: KnowledgeBase,
    predictors: Mapping[Task, AnyPredictor],
    library: Library,
    scheduler: Scheduler,
) -> APIRouter:
    router = APIRouter(tags=["curation"], route_class=WarningRoute)
    # It remembers its verdicts, so a later review pays only for new pairs.
    judge = Judge(lambda: cast(Entailer, predictor_for(predictors, "nli")))

    @router.post("/suggestions", response_model=schemas.Suggested)
    async def suggest_facts(request: Request, body: SourceChoice) -> Reply:
        """The facts that the sources spell out, and frequent terms that nothing explains."""
        await library.refresh(body)
        if (sources := library.chosen(body)) is None:
            raise FactwiseError("sources: Field required")
        size = len(await request.body())
        found = await scheduler.in_turns(lambda: suggest(kb, _documents(sources)), size)
        suggestions, unexplained = (
            [*map(as_json, own)] for own in (found.facts, found.unexplained)
        )
        return Reply({"suggestions": suggestions, "unexplained": unexplained, "known": found.known})

    @router.post("/suggestions/accept", response_model=schemas.Stored)
    def accept_suggestion(body: FactRequest) -> Reply:
        """Store its text, under a source that tells it from the facts that were typed."""
        return Reply(fact_json(kb.add(body.text, source=SUGGESTED_SOURCE)))

    @router.get("/conflicts", response_model=schemas.Conflicts)
    async def list_conflicts() -> Reply:
        """Facts that contradict or repeat each other, and terms with several senses."""
        found = await scheduler.in_turns(lambda: review(kb, judge))
        conflicts = list(map(as_json, found.findings))
        return Reply({"conflicts": conflicts, "facts": found.facts, "unjudged": found.unjudged})

    @router.post("/dismissed")
    def dismiss_item(body: DismissRequest) -> Reply:
        """Stop listing a suggestion, a term or a conflict, for the whole team."""
        dismiss(kb, body.key, undo=not body.dismissed)
        return Reply({"key": body.key, "dismissed": body.dismissed})

    return router


def _documents(sources: Sources) -> dict[str, ParsedDocument]:
    return {name or "text": own for name, own in index_of(sources).documents.items()}
