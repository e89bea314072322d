"""The pairs of statements that share terms, a bounded number for each, so that time is linear."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from factwise.curation.reviewing.statements import Statement, is_number
from factwise.pauses import pause

_MOST_NEIGHBOURS = 40
_RAREST_KEYS = 3
_LONGEST_SCAN = 2_000


class Neighbours:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self.holders: dict[str, set[int]] = defaultdict(set)
        for index, statement in enumerate(statements):
            for key in statement.keys:
                self.holders[key].add(index)

    def pairs(self) -> Iterator[tuple[Statement, Statement]]:
        """The older one first. A pair may come twice."""
        for index, statement in enumerate(self._statements):
            pause()
            if statement.link and statement.link.relation not in ("HasProperty", "HasA"):
                continue  # Sentences find these, and `wording` compares them with each other.
            for other in self._near(statement) - {index}:
                yield self._statements[min(index, other)], self._statements[max(index, other)]

    def rare_among(self, keys: Iterable[str]) -> set[str]:
        return {k for k in keys if len(self.holders[k]) <= _MOST_NEIGHBOURS and not is_number(k)}

    def _near(self, statement: Statement) -> set[int]:
        """Those that hold one of its rarest words, or its subject and as much more as it takes."""
        rare = [key for key in self._by_rarity(statement.keys) if not is_number(key)]
        near: set[int] = set()
        for key in [key for key in rare if len(self.holders[key]) > 1][:_RAREST_KEYS]:
            if len(self.holders[key]) <= _MOST_NEIGHBOURS:
                near |= self.holders[key]
        subject, rest = map(
            self._by_rarity, (statement.subject, statement.keys - statement.subject)
        )
        if not subject or not (on_subject := self._holding(subject)):
            return near
        if len(on_subject) <= _MOST_NEIGHBOURS:
            return near | on_subject
        for key in rest[: 2 * _RAREST_KEYS]:
            if min(len(on_subject), len(self.holders[key])) <= _LONGEST_SCAN:
                near.update(islice(on_subject & self.holders[key], _MOST_NEIGHBOURS // 2))
        return near

    def _holding(self, keys: list[str]) -> set[int]:
        first, *others = (self.holders[key] for key in keys)
        return first.intersection(*others) if others and len(first) <= _LONGEST_SCAN else first

    def _by_rarity(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=lambda key: (len(self.holders[key]), key))
