"""How far a claim's wording departs from that of its sources. No model is needed for this."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from factwise.pipelines.checking import details
from factwise.pipelines.checking.evidence import Gathered
from factwise.pipelines.checking.words import spelled_as_in, vocabulary, vocabulary_of
from factwise.retrieval.search_terms import search_terms


@dataclass(frozen=True, slots=True)
class Wording:
    """`is_altered` marks a claim that repeats its evidence with another number, date or name."""

    features: dict[str, float]
    is_altered: bool


def wording_of(claim: str, gathered: Gathered, told: Sequence[str]) -> Wording:
    """`told` are the facts and the question, whose words are no news.

    What is "new" is in none of the candidate passages, and what is "unread" not in the evidence.
    """
    evidence, passages = gathered.text, [passage.text for passage in gathered.candidates]
    near = vocabulary_of([*passages, *told])
    read = vocabulary_of([evidence, *told])
    claim = spelled_as_in(near, claim)
    terms = search_terms(claim)
    new = [term for term in terms if term not in near]
    unread = [term for term in terms if term not in read]
    pairs = {pair for text in passages for pair in pairwise(search_terms(text))}
    best = vocabulary_of([gathered.excerpts[0].body, gathered.excerpts[0].passage.context, *told])
    runs = [len(list(run)) for is_new, run in groupby(t not in near for t in terms) if is_new]
    unread_quantities = details.new_quantities(claim, "\n".join([evidence, *told]))
    quantities = details.new_quantities(claim, "\n".join([*passages, *told]))
    names = details.new_names(claim, near)
    rows = "\n".join(passage.body for passage in gathered.candidates if passage.kind == "row")
    flags = Counter(details.flags_named(claim, rows))
    size = max(1, len(terms))
    features = {
        "terms": math.log(size),
        "new_terms": math.log1p(len(new)),
        "new_share": len(new) / size,
        "new_run": math.log1p(max(runs, default=0)),
        "unread_share": len(unread) / size,
        "best_share": sum(term in best for term in terms) / size,
        "pair_share": sum(pair in pairs for pair in pairwise(terms)) / max(1, size - 1),
        "new_quantity": bool(quantities),
        "unread_quantity": bool(unread_quantities),
        "new_name": bool(names),
        "denial": bool(details.DENIAL.search(claim)),
        "new_denial": bool(details.DENIAL.search(claim) and not details.DENIAL.search(evidence)),
        "asserts_a_no": bool(flags["no", False]),
        "denies_a_yes": bool(flags["yes", True]),
        "names_an_unknown": bool(flags["unknown", False] or flags["unknown", True]),
        "agrees_with_a_field": bool(flags["yes", False] or flags["no", True]),
    }
    is_altered = (
        details.changes_a_quantity(claim, evidence, unread_quantities)
        or details.changes_a_name(claim, evidence, details.new_names(claim, read))
        or details.mixes_names(claim, evidence, " ".join([*passages, *told]))
    )
    return Wording(features, is_altered)


def is_copied(claim: str, gathered: Gathered) -> bool:
    """Whether the claim is a whole sentence of a paragraph that nothing introduces or limits."""
    return any(
        excerpt.passage.kind == "paragraph" and not excerpt.passage.lead and excerpt.body == claim
        for excerpt in gathered.excerpts[:1]
    ) and bool(vocabulary(claim))
