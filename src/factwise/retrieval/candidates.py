"""The stored facts that are worth a closer look, found with a bounded amount of work."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from factwise.knowledge.indexing import Filed
from factwise.knowledge.snapshot import Snapshot
from factwise.retrieval.commonness import rank
from factwise.retrieval.wanted import Wanted
from factwise.text.keywords import is_phrasing
from factwise.types import Fact

# Of a key that more facts hold, only those count that also hold one of the rarest keys.
MAX_HOLDERS = 3_000
_RAREST_KEYS = 6
_MAX_KEYS = 400
_DIRECT = 40
_KEYS_FOLLOWED, _FACTS_REACHED, _MAX_BRIDGE_HOLDERS = 5, 12, 400


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """`ties` weighs the keys that it shares with the texts. Near-duplicates have one `gist`."""

    fact: Fact
    filed: Filed
    ties: dict[str, float]
    gist: frozenset[str]

    @property
    def opening(self) -> str:
        return next(iter(self.filed.cases))


class Candidates:
    """At first, the facts that share the most with the texts. `follow` adds those they lead to.

    `weights` has the texts' keys, and `bridges` other keys, which lead from one fact to the next.
    """

    def __init__(self, stored: Snapshot, wanted: Wanted) -> None:
        self._stored, self.wanted = stored, wanted
        self.all: list[Candidate] = []
        self.weights: dict[str, float] = {}
        self.bridges: dict[str, float] = {}
        self._holders: dict[str, NDArray[np.int64]] = {}
        self._asked = set(wanted.keys)
        self._taken: list[int] = []
        self._look_up_texts()
        self._votes = dict(self.weights)
        if self.weights:
            self._take(_DIRECT, self.weights)

    def follow(self, leads: Mapping[Candidate, float]) -> list[Candidate]:
        """Go on from some facts, each with its chance of being needed. Return the new ones."""
        bridges = []
        for lead, chance in leads.items():
            own = [
                key for key in lead.filed.cases if key not in self._asked and not is_phrasing(key)
            ]
            for key in sorted(own, key=rank, reverse=True)[:_KEYS_FOLLOWED]:
                self._asked.add(key)
                ids = self._stored.holders([key], limit=_MAX_BRIDGE_HOLDERS + 1)
                if 1 < len(ids) <= _MAX_BRIDGE_HOLDERS:
                    self._holders[key], self.bridges[key] = (
                        np.array(ids),
                        _weight(key, len(ids) - 1),
                    )
                    self._votes[key] = (0.3 + 1.5 * chance) * self.bridges[key]
                    bridges.append(key)
        return self._take(_FACTS_REACHED, bridges) if bridges else []

    def holding(self, keys: Iterable[str]) -> set[int]:
        """The ids of facts with one of these keys, less those that were found unfit to be read."""
        unfit = set(self._taken).difference(candidate.fact.id for candidate in self.all)
        return {fact_id for key in keys for fact_id in self._holders[key].tolist()} - unfit

    def _look_up_texts(self) -> None:
        wanted, common = self.wanted, []
        keys = sorted(wanted.keys, key=lambda key: (key not in wanted.second, -rank(key), key))
        for key in keys[:_MAX_KEYS]:
            if is_phrasing(key):
                ids = self._stored.opening_with(key, limit=_DIRECT)
            else:
                ids = self._stored.holders(wanted.spellings(key), limit=MAX_HOLDERS)
            if ids:
                self._holders[key], self.weights[key] = np.array(ids), _weight(key, len(ids))
            if len(ids) == MAX_HOLDERS:
                common.append(key)
        rarest = sorted(self.weights, key=self.weights.__getitem__, reverse=True)[:_RAREST_KEYS]
        for key in common:
            own = wanted.spellings(key)
            others = [one for other in rarest if other != key for one in wanted.spellings(other)]
            if others and (ids := self._stored.holders(own, others, limit=MAX_HOLDERS)):
                self._holders[key] = np.array(ids)

    def _take(self, count: int, among: Collection[str]) -> list[Candidate]:
        """Of the facts with a key of `among`, add those with the most votes, the newer first."""
        held = [self._holders[key] for key in self._votes]
        sizes = list(map(len, held))
        ids, places = np.unique(np.concatenate(held), return_inverse=True)
        votes = np.bincount(places, np.repeat(list(self._votes.values()), sizes))
        allowed = np.bincount(places, np.repeat([key in among for key in self._votes], sizes)) > 0
        allowed[np.searchsorted(ids, self._taken)] = False
        best = _highest(votes[allowed].astype(np.float64), count)
        self._taken += (taken := ids[allowed][best].tolist())
        new = [self._candidate(*entry) for entry in self._stored.filed(taken).items()]
        self.all += (fit := [one for one in new if not self.wanted.is_misled_by(one.filed)])
        return fit

    def _candidate(self, fact: Fact, filed: Filed) -> Candidate:
        filed = self.wanted.respelled(filed)
        shared = self.wanted.shared_with(filed)
        ties = {key: self.weights[key] for key in shared if key in self.weights}
        words = (key for key in filed.cases if key.isalpha() and not is_phrasing(key))
        return Candidate(fact, filed, ties, frozenset(words).union(ties))


def _weight(key: str, holders: int) -> float:
    """How telling a key is, from 0 to 1: rare in English, and held by few facts."""
    return math.pow(max(0.02, (math.log(rank(key) / holders) + 6) / 17.5), 1.5)


def _highest(votes: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Their places, the later first. The many facts on one term tie, and get half of the room."""
    order = np.argsort(votes, kind="stable")[::-1]
    falling = votes[order]
    among_equals = np.arange(len(order)) - np.searchsorted(-falling, -falling)
    return order[np.argsort(among_equals >= count // 2, kind="stable")[:count]]
