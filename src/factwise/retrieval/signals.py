"""What speaks for and against reading each candidate."""

import math
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from factwise.retrieval.candidates import Candidate, Candidates
from factwise.retrieval.commonness import is_everyday
from factwise.retrieval.wanted import Wanted
from factwise.text.keywords import Case, is_phrasing

_SENTENCE_KEYS, _CLAIM_KEYS = 6, 3


class Signals(NamedTuple):
    """The first text is a premise or a passage, and the second a claim or a question."""

    always: float
    alone: float  # There is no first text.
    shared: float  # The weight of the keys that it shares with the texts,
    best_key: float  # of the best of them,
    next_key: float  # of the next,
    name: float  # and of the best name among them.
    link: float  # The weaker of its ties to what only one text says and what only the other does.
    phrase: float  # Two keys stand side by side, as in a text.
    opening: float  # Its first key is in a text.
    renamed: float  # A word of its own is a name in the texts.
    by_chance: float  # It shares keys with a long first text.
    long_second: float  # The second text is long.
    answering: float  # The share that it holds of what only the second text says.
    behind: float  # Another fact shares more.
    outdone: float  # Others share the same keys and more.
    peers: float  # Others share the same keys.


class Step(NamedTuple):
    """From a fact that is likely to be needed, the lead, to another that shares keys with it."""

    always: float
    lead_links: float  # The lead ties the two texts together by itself.
    joint: float  # The weight of the keys that join the two,
    best_bridge: float  # and of the best of them.
    name: float  # One is a name in the lead.
    phrase: float  # Two stand side by side in both.
    rest_of_lead: float  # Their share of what the lead adds to the texts.
    opening: float  # The other fact opens with one,
    shared: float  # shares keys with the texts,
    closing: float  # and some of those the lead lacks.


def signals_of(found: Candidates, new: list[Candidate]) -> dict[Candidate, Signals]:
    """For those of `new` that the texts themselves lead to."""
    wanted = found.wanted
    # Near-duplicates count once, or they would drown themselves and their rivals.
    families = Counter(keys for keys, _ in {(frozenset(c.ties), c.gist) for c in found.all})
    length = math.log(max(1, len(wanted.first) / _SENTENCE_KEYS))
    most = max((sum(candidate.ties.values()) for candidate in found.all), default=0)
    news = wanted.second - wanted.first
    signals = {}
    for candidate in new:
        filed, ties = candidate.filed, candidate.ties
        sure = [key for key in ties if not wanted.is_doubtful(filed, key)]
        if not sure and len(ties) < 2:  # A word that may have another sense needs a second.
            continue
        family, shared = frozenset(ties), sum(ties.values())
        first, second = _one_sided(candidate, wanted)
        best_key, next_key, *_ = *sorted(ties.values(), reverse=True), 0
        signals[candidate] = Signals(
            always=1,
            alone=not wanted.first,
            shared=math.sqrt(shared),
            best_key=best_key,
            next_key=next_key,
            name=max((ties[key] for key in sure if is_name(key, filed.cases[key])), default=0),
            link=min(first, second, 1),
            phrase=not wanted.pairs.isdisjoint(pairwise(filed.cases)),
            opening=candidate.opening in ties,
            renamed=any(wanted.is_renamed(filed, key) for key in ties),
            by_chance=length * math.sqrt(first),
            long_second=math.log(max(1, len(wanted.second) / _CLAIM_KEYS)),
            answering=len(news.intersection(ties)) / (len(news) or 1),
            behind=math.sqrt(most) - math.sqrt(shared),
            outdone=math.log1p(sum(map(family.__lt__, families))),
            peers=math.log(families[family]),
        )
    return signals


def steps_from(
    lead: Candidate, others: list[Candidate], found: Candidates
) -> dict[Candidate, Step]:
    cases = lead.filed.cases
    bridges, pairs = found.bridges.keys() & cases, set(pairwise(cases))
    added = sum(key not in lead.ties and not is_phrasing(key) for key in cases)
    steps = {}
    for other in others:
        if not (joint := bridges.intersection(other.filed.cases)):
            continue
        weights = [found.bridges[key] for key in joint]
        steps[other] = Step(
            always=1,
            lead_links=min(*_one_sided(lead, found.wanted), 1),
            joint=math.sqrt(math.fsum(weights)),
            best_bridge=max(weights),
            name=any(is_name(key, cases[key]) for key in joint),
            phrase=not pairs.isdisjoint(pairwise(other.filed.cases)),
            rest_of_lead=len(joint) / added,
            opening=other.opening in joint,
            shared=math.sqrt(sum(other.ties.values())),
            closing=math.sqrt(sum(v for key, v in other.ties.items() if key not in lead.ties)),
        )
    return steps


def is_name(key: str, case: Case = Case.LOWER) -> bool:
    return case in (Case.NAME, Case.ACRONYM) or (key[0].isalpha() and not is_everyday(key))


def _one_sided(candidate: Candidate, wanted: Wanted) -> tuple[float, float]:
    """The weights of its ties to the first text alone, and to the second alone."""
    ties = candidate.ties.items()
    first = sum(value for key, value in ties if key not in wanted.second)
    return first, sum(value for key, value in ties if key not in wanted.first)
