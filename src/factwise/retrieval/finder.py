"""Which facts a model reads for two texts: the user's, and background that they leave standing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from factwise.files.places import SHIPPED, PathArgument
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.indexing import index_row, parsed
from factwise.knowledge.links import Link
from factwise.knowledge.snapshot import links_between, snapshot
from factwise.retrieval.ranking import Needed, needed_facts
from factwise.retrieval.twins import distinct
from factwise.retrieval.wanted import Wanted
from factwise.text.acronyms import entry_of
from factwise.text.terms import contains_term, term_key, terms_in
from factwise.text.tokens import Tokens, tokenize
from factwise.types import USER_SOURCE, Fact

MAX_STORED_FACTS_READ = 16
NO_BACKGROUND = "none"
SHIPPED_BACKGROUND = "wordnet"

KnowledgeArgument = KnowledgeBase | PathArgument | None


@dataclass(frozen=True, slots=True)
class RetrievedFacts:
    """`left_out` counts the further matches among the user's stored facts.

    `remote` has the texts of the stored facts that were found, but are unlikely to be needed.
    """

    user: Sequence[Fact] = ()
    links: Sequence[Link] = ()
    background_facts: int = 0
    left_out: int = 0
    remote: frozenset[str] = frozenset()

    @property
    def background(self) -> list[Fact]:
        """The best links, less those between two terms that a user's fact names."""
        if not self.links:  # Then the dictionary of lemmas need not load.
            return []
        decrees = [_fact_key(fact.text) for fact in self.user]
        standing = (
            fact
            for fact, one, other in self.links
            if not any(contains_term(key, one) and contains_term(key, other) for key in decrees)
        )
        return list(islice(standing, self.background_facts))

    @property
    def facts(self) -> list[Fact]:
        return [*self.user, *self.background]

    def without(self, *facts: Fact) -> "RetrievedFacts":
        user = [other for other in self.user if other not in facts]
        links = [link for link in self.links if link.fact not in facts]
        return replace(self, user=user, links=links)


@dataclass(frozen=True)
class FactFinder:
    kb: KnowledgeBase | None = None
    background: KnowledgeBase | None = None
    background_facts: int = 0

    def find(self, first: Tokens, second: Tokens, given: Sequence[str] = ()) -> RetrievedFacts:
        """Facts for two texts. Those `given` with the call are read, but none twice.

        One that explains an acronym is counted as left out if the texts have the everyday word.
        """
        user = [
            Fact(None, text, USER_SOURCE) for text in given if not _misleads(text, first, second)
        ]
        unread = len(given) - len(user)
        links, stored = [], Needed([], frozenset(), 0)
        if self.background is not None and self.background_facts:
            links = links_between(self.background, terms_in(first.words), terms_in(second.words))
        if self.kb is not None:
            wanted = Wanted.of(first.covered(), second.covered())
            with snapshot(self.kb, by_words=True) as own:
                stored = needed_facts(own, wanted, MAX_STORED_FACTS_READ)
                hidden = own.hidden_among([link.fact for link in links])
            user += stored.facts
            links = [link for link in links if link.fact not in hidden]
        remote = stored.remote.difference(given)
        left_out = unread + stored.left_out
        return RetrievedFacts(distinct(user), links, self.background_facts, left_out, remote)

    def about(self, text: Tokens, given: Sequence[str] = ()) -> list[Fact]:
        """The user's facts on a claim or question alone, by which to look for its passages."""
        return list(FactFinder(self.kb).find(tokenize(""), text, given).user)


def open_knowledge(kb: KnowledgeArgument) -> KnowledgeBase | None:
    """An existing knowledge base: a mistyped path must not pass for an empty one."""
    return kb if kb is None or isinstance(kb, KnowledgeBase) else KnowledgeBase(kb, create=False)


def open_background(background: KnowledgeArgument) -> KnowledgeBase | None:
    """As `open_knowledge`, and also by the names "wordnet" and "none"."""
    if background == NO_BACKGROUND:
        return None
    return shipped_background() if background == SHIPPED_BACKGROUND else open_knowledge(background)


def background_name(background: str) -> str:
    """How a model's config names a background, wherever the model is used from."""
    named = background in (NO_BACKGROUND, SHIPPED_BACKGROUND)
    return background if named else str(Path(background).absolute())


@cache
def shipped_background() -> KnowledgeBase:
    return KnowledgeBase(SHIPPED / "wordnet.db.gz", create=False)


def _misleads(fact: str, first: Tokens, second: Tokens) -> bool:
    entry = entry_of(fact)
    if not entry or entry.acronym.lower() not in (*first.words, *second.words):
        return False
    texts = first.covered(), second.covered()
    if any(entry.acronym in text for text in texts):
        return False
    return Wanted.of(*texts).is_misled_by(parsed(index_row(fact)[0]))


_fact_key = lru_cache(maxsize=1 << 12)(term_key)
