"""Retrieval with some facts reworded or left out, and the relations by which they are picked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from factwise.knowledge.records import Triple
from factwise.knowledge.snapshot import snapshot
from factwise.knowledge.wording import RELATION_WORDS, relation_name, triple_entry
from factwise.retrieval.finder import FactFinder, RetrievedFacts
from factwise.text.tokens import Tokens
from factwise.types import Fact

FREE_TEXT = "free text"
SWAPS = {"Synonym": "Antonym", "Antonym": "Synonym"}

# One-word wordings, such as "has", are also ordinary verbs.
_WORDINGS = ["means", *(words for words in RELATION_WORDS.values() if " " in words)]
_WORDED = re.compile(rf"(.+?) ({'|'.join(sorted(_WORDINGS, key=len, reverse=True))}) (.+)")


@dataclass(frozen=True, kw_only=True)
class AlteredFinder(FactFinder):
    """`alter` gives what is read in a fact's place, or `None`."""

    alter: Callable[[Fact], Fact | None]

    def find(self, first: Tokens, second: Tokens, given: Sequence[str] = ()) -> RetrievedFacts:
        found = super().find(first, second, given)
        # Only what was read is altered: no fact of a lower rank moves up to fill a gap.
        read = set(found.background)
        links = [
            link._replace(fact=fact)
            for link in found.links
            if link.fact in read and (fact := self.alter(link.fact))
        ]
        return replace(
            found, user=[f for fact in found.user if (f := self.alter(fact))], links=links
        )


class Relations:
    """A fact's triple: the stored one, or else one that it spells out in an importer's words."""

    def __init__(self, finder: FactFinder) -> None:
        self._bases = [base for base in (finder.kb, finder.background) if base is not None]
        self._triples: dict[str, Triple | None] = {}

    def name(self, fact: Fact) -> str:
        triple = self._triple(fact.text)
        return triple.relation if triple else FREE_TEXT

    def swapped(self, fact: Fact) -> Fact:
        if (triple := self._triple(fact.text)) is None or triple.relation not in SWAPS:
            return fact
        return replace(
            fact, text=triple_entry(triple.subject, SWAPS[triple.relation], triple.object).text
        )

    def _triple(self, text: str) -> Triple | None:
        if text not in self._triples:
            match = _WORDED.fullmatch(text)
            worded = Triple(match[1], relation_name(match[2]), match[3]) if match else None
            self._triples[text] = self._stored(text) or worded
        return self._triples[text]

    def _stored(self, text: str) -> Triple | None:
        for base in self._bases:
            with snapshot(base) as stored:
                if triple := stored.triple(text):
                    return triple
        return None
