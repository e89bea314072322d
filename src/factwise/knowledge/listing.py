"""All that models may read of a knowledge base."""

from factwise.knowledge import lookup
from factwise.knowledge.base import KnowledgeBase, database_of
from factwise.knowledge.records import Triple
from factwise.types import Fact


def visible_facts(kb: KnowledgeBase) -> dict[Fact, Triple | None]:
    """Oldest first, without the hidden ones, each with the triple that it was worded from."""
    query = "SELECT id, text, source, subject, relation, object FROM facts ORDER BY id"
    with database_of(kb).reading() as db:
        facts = {
            Fact(id_, text, source): None if sides[0] is None else Triple(*sides)
            for id_, text, source, *sides in db.execute(query)
        }
        for fact in lookup.hidden_among(db, facts):
            del facts[fact]
    return facts
