"""Which of the user's stored facts are read for two texts, the best first."""

import math
from collections import Counter
from collections.abc import Callable
from operator import itemgetter, mul
from typing import NamedTuple

from factwise.knowledge.snapshot import Snapshot
from factwise.retrieval.candidates import Candidate, Candidates
from factwise.retrieval.signals import Signals, Step, is_name, signals_of, steps_from
from factwise.retrieval.wanted import Wanted
from factwise.types import Fact

# The log odds that a fact is needed. `python -m benchmarks.fit_ranking` fits and prints them.
WEIGHTS = Signals(
    always=-6.8,
    alone=0.8,
    shared=3.4,
    best_key=2.7,
    next_key=1.0,
    name=1.2,
    link=0.8,
    phrase=1.9,
    opening=0.8,
    renamed=-1.1,
    by_chance=-1.1,
    long_second=-0.8,
    answering=1.1,
    behind=-2.0,
    outdone=-1.3,
    peers=-0.9,
)
STEP_WEIGHTS = Step(
    always=-13.6,
    lead_links=-1.3,
    joint=3.2,
    best_bridge=5.7,
    name=1.0,
    phrase=3.6,
    rest_of_lead=3.0,
    opening=1.0,
    shared=3.4,
    closing=2.2,
)
# Low, as a missing fact costs a verdict more often than a needless one does.
LOWEST_CHANCE = 0.02
# Of the best fact's chance.
_REMOTE_SHARE = 0.3
# Two hops span a chain of three, from either end.
_HOPS, _FACTS_FOLLOWED = 2, 6
_MOST_NEAR_DUPLICATES = 3

Chances = dict[Candidate, float]
Judge = Callable[[Signals | Step, Candidate, Candidate | None], float]


def chance_of(signals: Signals | Step, _fact: Candidate, _lead: Candidate | None) -> float:
    """That a fact is needed. For a step, given that its lead is."""
    weights = WEIGHTS if isinstance(signals, Signals) else STEP_WEIGHTS
    return 1 / (1 + math.exp(-sum(map(mul, signals, weights))))


class Needed(NamedTuple):
    """`remote` are those of the `facts` that are far less likely to be needed than the best."""

    facts: list[Fact]
    remote: frozenset[str]
    left_out: int  # How many more are likely too, or hold a name from the texts.


def needed_facts(stored: Snapshot, wanted: Wanted, limit: int) -> Needed:
    found = Candidates(stored, wanted)
    chances = chances_of(found)
    best = max(chances.values(), default=0)
    chosen = _varied(chances)[:limit]
    likely = (candidate.fact.id for candidate in chances if chances[candidate] >= LOWEST_CHANCE)
    matches = found.holding(filter(is_name, found.weights)).union(likely)
    return Needed(
        [own.fact for own in chosen],
        frozenset(own.fact.text for own in chosen if chances[own] < _REMOTE_SHARE * best),
        len(matches.difference(own.fact.id for own in chosen)),
    )


def chances_of(found: Candidates, judge: Judge = chance_of) -> Chances:
    """How likely each fact is to be needed, for its own words or as a step of a chain."""
    chances = {one: judge(own, one, None) for one, own in signals_of(found, found.all).items()}
    followed: Chances = {}
    for _ in range(_HOPS):
        best = _varied(chances)[:_FACTS_FOLLOWED]
        leads = {lead: chances[lead] for lead in best if chances[lead] > followed.get(lead, 0)}
        followed |= leads
        if new := found.follow(leads):
            chances |= {one: judge(own, one, None) for one, own in signals_of(found, new).items()}
        for lead, chance in leads.items():
            weaker = [other for other in found.all if chances.get(other, 0) < chance / 2]
            for other, step in steps_from(lead, weaker, found).items():
                chances[other] = max(chance * judge(step, other, lead), chances.get(other, 0))
    return chances


def _varied(chances: Chances) -> list[Candidate]:
    """The likely ones, best first, with few near-duplicates. Facts on the same keys take turns."""
    gists: Counter[frozenset[str]] = Counter()
    families: Counter[frozenset[str]] = Counter()
    worth = {}
    for candidate, chance in sorted(chances.items(), key=itemgetter(1), reverse=True):
        if chance < LOWEST_CHANCE:
            break
        gists[candidate.gist] += 1
        if gists[candidate.gist] <= _MOST_NEAR_DUPLICATES:
            families[family := frozenset(candidate.ties)] += 1
            worth[candidate] = chance / (families[family] ** 2 if family else 1)
    return sorted(worth, key=worth.__getitem__, reverse=True)
