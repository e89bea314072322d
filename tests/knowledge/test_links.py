from random import Random

from factwise import KnowledgeBase
from factwise.files.places import SHIPPED
from factwise.knowledge import links
from factwise.knowledge.base import database_of
from factwise.knowledge.snapshot import links_between
from factwise.text.terms import terms_in

TEXT = (
    "hot cold warm dog animal cat hot dog food big small large car vehicle run walk move the zorb"
)


def test_links_are_the_same_once_triples_are_kept_in_memory(monkeypatch):
    random = Random(0)
    pairs = [[terms_in(random.choices(TEXT.split(), k=k)) for k in (8, 3)] for _ in range(100)]
    monkeypatch.setattr(links, "_WORTH_KEEPING", len(pairs) + 1)
    with KnowledgeBase(SHIPPED / "wordnet.db.gz", create=False) as kb:
        before, after = ([links_between(kb, *pair) for pair in pairs] for _ in range(2))
        assert database_of(kb).kept_triples._by_subject
    assert sum(map(len, before)) > 50
    assert after == before
