"""The pairs that are worth a model's time, the likeliest first. Nothing is decided here."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import log
from typing import NamedTuple

from factwise.curation.reviewing.habits import Habits
from factwise.curation.reviewing.likeness import Likeness, opposites_of
from factwise.curation.reviewing.neighbours import Neighbours
from factwise.curation.reviewing.statements import Statement, is_number
from factwise.curation.reviewing.topics import (
    are_definitions,
    are_listed,
    rivalry,
    share_a_subject,
    share_a_term,
)
from factwise.pauses import pause

# A pair's priority is its likeness, with these added.
_FOR_A_SIGN, _FOR_THE_SUBJECT, _FOR_A_NAME, _FOR_A_SHARED_KEY = 0.25, 0.1, 0.1, 0.1
_FOR_A_CROWD = -0.1  # Of a statement's many pairs, each is the less likely.
_MOST_SHARED_KEYS, _MOST_KEYS_BESIDE_OPPOSITES = 3, 8
_LEAST_PRIORITY = 0.25
# Two sorts of statement that stand together this often, as owner and port do, are compatible.
_CUSTOMARY = 100

Pair = tuple[Statement, Statement]


class Candidate(NamedTuple):
    one: Statement
    other: Statement
    likeness: float
    priority: float
    rivalry: int


def candidates(statements: Sequence[Statement]) -> list[Candidate]:
    neighbours, habits = Neighbours(statements), Habits(statements)
    pairs = _unusual(
        {
            pair: has_subject
            for pair in neighbours.pairs()
            if (has_subject := share_a_subject(*pair, habits))
            or share_a_term(*pair, neighbours.rare_among(pair[0].keys & pair[1].keys), habits)
        },
        habits,
    )
    likeness, rivals = Likeness(neighbours.holders, len(statements)), _rivals(pairs)
    found = []
    for (one, other), has_subject in pairs.items():
        pause()
        shared, overlap = one.keys & other.keys, _overlap(one, other)
        alike = likeness(one, other, shared & (one.subject | other.subject))
        priority = (
            max(alike, are_definitions(one, other))
            + _FOR_A_SIGN * _show_a_sign(one, other)
            + _FOR_THE_SUBJECT * (has_subject + (one.subject == other.subject))
            + _FOR_A_NAME * bool(shared & (one.names | other.names))
            + _FOR_A_SHARED_KEY * overlap
            + _FOR_A_CROWD * log(min(rivals[one, overlap], rivals[other, overlap]))
        )
        if priority >= _LEAST_PRIORITY:
            found.append(Candidate(one, other, alike, priority, rivalry(one, other, habits)))
    return sorted(found, key=lambda own: (-own.priority, own.one.fact.id, own.other.fact.id))


def _unusual(pairs: dict[Pair, bool], habits: Habits) -> dict[Pair, bool]:
    sorts = [_sort_of(*pair) for pair in pairs]
    counts = Counter(filter(None, sorts))
    return {
        pair: value
        for (pair, value), sort in zip(pairs.items(), sorts, strict=True)
        if are_definitions(*pair) or (counts[sort] <= _CUSTOMARY and not are_listed(*pair, habits))
    }


def _overlap(one: Statement, other: Statement) -> int:
    return min(len(one.keys & other.keys), _MOST_SHARED_KEYS)


def _rivals(pairs: Iterable[Pair]) -> Counter[tuple[Statement, int]]:
    """For a statement and an overlap, how many of its pairs have at least that."""
    return Counter((own, n) for pair in pairs for n in range(_overlap(*pair) + 1) for own in pair)


def _sort_of(one: Statement, other: Statement) -> Hashable:
    """`None` where both are of one sort, or one is a triple."""
    if one.verb == other.verb or one.link or other.link:
        return None
    return frozenset([one.verb, other.verb]), bool((one.rest & other.rest) - one.names)


def _show_a_sign(one: Statement, other: Statement) -> bool:
    """A denial on one side, two different numbers, or opposite words."""
    first, second = one.keys - other.keys, other.keys - one.keys
    if one.is_denial != other.is_denial:
        return True
    if any(map(is_number, first)) and any(map(is_number, second)):
        return True
    is_brief = len(first) + len(second) <= _MOST_KEYS_BESIDE_OPPOSITES
    return is_brief and any(opposites_of(key) & second for key in first)
