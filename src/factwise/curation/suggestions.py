"""`suggest`: the facts that documents state of their terms, less those that are known."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from factwise.curation.results import Suggestion, Suggestions
from factwise.curation.suggesting.proposals import Proposal
from factwise.curation.suggesting.reading import proposals_in
from factwise.curation.suggesting.table import is_table_of_suggestions
from factwise.curation.suggesting.terms import frequent_terms
from factwise.documents import ParsedDocument, parse_text, read_documents
from factwise.knowledge.base import KnowledgeBase
from factwise.knowledge.browsing import dismissed
from factwise.knowledge.importers.statements import storable
from factwise.knowledge.records import Entry
from factwise.knowledge.snapshot import Snapshot, snapshot
from factwise.pauses import pause
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_text
from factwise.text.keywords import is_phrasing, keywords
from factwise.types import Evidence, Fact

_MOST_COMPARED = 200
# A definition that was shortened before it was stored is still the same one.
_SHARE_OF_A_DEFINITION = 0.6


def suggest(kb: KnowledgeBase | None, documents: Mapping[str, ParsedDocument]) -> Suggestions:
    """In the documents' order, each fact once. Nothing is stored."""
    documents = {name: own for name, own in documents.items() if not is_table_of_suggestions(own)}
    found = list(_distinct(pair for named in documents.items() for pair in proposals_in(*named)))
    explained = {tuple(_keys(name)) for own, _ in found for name in _names(own)}
    terms = [own for own in frequent_terms(documents) if tuple(_keys(own.term)) not in explained]
    seen = set() if kb is None else dismissed(kb)
    facts = []
    for proposal, evidence in found:
        pause()
        suggestion = Suggestion(proposal.text, proposal.kind, proposal.term, evidence)
        if suggestion.key not in seen and not (kb and _is_known(kb, proposal)):
            facts.append(suggestion)
    terms = [own for own in terms if own.key not in seen and not (kb and _explains(kb, own.term))]
    return Suggestions(facts, terms, len(found) - len(facts))


def documents_of(sources: Iterable[Any]) -> dict[str, ParsedDocument]:
    """Each source is a path, several paths, or a mapping from name to text or document."""
    documents, paths = {}, []
    for source in sources:
        if not isinstance(source, Mapping):
            paths.append(source)
            continue
        for name, own in source.items():
            if not isinstance(own, ParsedDocument):
                own = parse_text(checked_text(own, f"text {name!r}", MAX_DOCUMENT_CHARACTERS))
            documents[str(name)] = own
    if paths or not documents:
        read = read_documents(*paths)
        for problem in read.problems:
            logging.getLogger(__name__).warning(problem)
        documents |= read
    return documents


def _distinct(found: Iterable[tuple[Proposal, Evidence]]) -> Iterator[tuple[Proposal, Evidence]]:
    """Two meanings of one term both stay, and two wordings of one meaning do not."""
    meanings: dict[str, set[frozenset[str]]] = defaultdict(set)
    for proposal, evidence in found:
        own, term = frozenset(_keys(proposal.meaning)), proposal.term.replace(".", "").lower()
        is_storable = isinstance(storable(Entry(proposal.text)), Entry)
        if is_storable and own and own not in meanings[term]:
            meanings[term].add(own)
            meanings[proposal.meaning.lower()].add(frozenset(_keys(proposal.term)))
            yield proposal, evidence


def _names(proposal: Proposal) -> list[str]:
    return [proposal.term, proposal.meaning] if proposal.kind == "alias" else [proposal.term]


def _is_known(kb: KnowledgeBase, proposal: Proposal) -> bool:
    term, meaning = _keys(proposal.term), set(_keys(proposal.meaning))
    with snapshot(kb, by_words=True) as stored:
        if stored.hidden_among([Fact(None, proposal.text, "")]):
            return True
        if term and stored.holders(*([key] for key in [*term, *meaning]), limit=1):
            return True
        if not term or proposal.kind in ("acronym", "alias"):
            return False
        return any(
            len(meaning & own) >= _SHARE_OF_A_DEFINITION * max(2, min(len(meaning), len(own)))
            for own in _said_of(stored, term)
        )


def _explains(kb: KnowledgeBase, term: str) -> bool:
    """Whether a fact opens with the term, or gives it as another name."""
    keys = _keys(term)
    with snapshot(kb, by_words=True) as stored:
        if not keys or stored.opening_with(" ".join(keys), limit=1):
            return bool(keys)
        filed = stored.filed(stored.holders(*([key] for key in keys), limit=_MOST_COMPARED))
    return any(
        f"({term})" in fact.text or any(map(is_phrasing, own.cases)) for fact, own in filed.items()
    )


def _said_of(stored: Snapshot, term: list[str]) -> Iterator[set[str]]:
    for filed in stored.filed(stored.opening_with(" ".join(term), limit=_MOST_COMPARED)).values():
        yield {key for key in filed.cases if key not in term and not is_phrasing(key)}


def _keys(text: str) -> list[str]:
    keys = [word.key for word in keywords(text)]
    return [key for key in keys if not is_phrasing(key)] or keys
