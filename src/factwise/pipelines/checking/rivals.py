"""Rows and items that match a claim's figures, though the claim is about another of them."""

import re
from collections.abc import Sequence

from factwise.pipelines.checking.excerpts import Excerpt, sentences_of
from factwise.retrieval.passages import Passage
from factwise.retrieval.search_terms import search_terms

_ROW = re.compile(r"([^:;]{1,60}): ([^;]{1,60});")
_ITEM = re.compile(r"()([^:;.]{1,60}): ")


def without_rivals(
    chosen: list[Excerpt], candidates: Sequence[Passage], claim: str
) -> list[Excerpt]:
    """The rows that the claim names, in place of their table's others, which a model mixes up."""
    terms = set(search_terms(claim))
    entries = {own.number: entry for own in candidates if (entry := _entry(own))}
    named = [own for own in candidates if own.number in entries and entries[own.number][1] <= terms]
    kept: list[Excerpt] = []
    for excerpt in chosen:
        table, name = entries.get(excerpt.passage.number, (None, set()))
        meant = [own for own in named if entries[own.number][0] == table]
        of_meant = {term for own in meant for term in entries[own.number][1]}
        if not meant or name <= terms or (name & terms) - of_meant:
            kept.append(excerpt)
        elif all(own.passage.number != meant[0].number for own in (*chosen, *kept)):
            kept.append(Excerpt(meant[0], 0, len(sentences_of(meant[0]))))
    return kept


def _entry(passage: Passage) -> tuple[object, set[str]] | None:
    """What tells its table or list from others, and the terms of its first cell or its label."""
    pattern = {"row": _ROW, "item": _ITEM}.get(passage.kind)
    match = pattern.match(passage.body) if pattern else None
    name = set(search_terms(match[2])) if match else set()
    if not match or not any(term.isalpha() for term in name):
        return None
    return (passage.document, passage.headings, passage.lead, match[1]), name
