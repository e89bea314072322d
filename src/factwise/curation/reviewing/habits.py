"""The sorts of statement that a knowledge base itself shows to take one value, or several.

If many things each depend on three others, one that depends on two is no slip. If they each have
one owner, one with two probably is.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from factwise.curation.reviewing.statements import Statement

# A contradiction gives a thing two values. Three are a list, and so are two for this many things.
_LIST, _FEWEST_LISTS, _FEWEST_COUPLES = 3, 3, 100
_LEAST_SHARE, _FEWEST_SINGLES = 0.1, 20

Slot = tuple[str, frozenset[str]]


class Habits:
    def __init__(self, statements: Sequence[Statement]) -> None:
        plain = [own for own in statements if not own.is_denial]
        self._values = Counter((own.verb, own.subject) for own in plain)
        self._subjects = Counter((own.verb, own.rest) for own in plain)
        self._with_one_value = _verbs_where(_are_single, self._values)
        self._with_many_values = _verbs_where(_are_lists, self._values)
        self._with_many_subjects = _verbs_where(_are_lists, self._subjects)

    def is_list(self, statement: Statement) -> bool:
        """Whether this very subject has a list of such values."""
        return self._values[statement.verb, statement.subject] > _LIST

    def takes_one_value(self, statement: Statement) -> bool:
        return statement.verb in self._with_one_value

    def takes_many_values(self, statement: Statement) -> bool:
        return statement.verb in self._with_many_values or self.is_list(statement)

    def takes_many_subjects(self, statement: Statement) -> bool:
        is_shared = self._subjects[statement.verb, statement.rest] >= _LIST
        return is_shared or statement.verb in self._with_many_subjects


def _verbs_where(holds: Callable[[list[int]], bool], slots: Counter[Slot]) -> set[str]:
    counts = defaultdict(list)
    for (verb, _), count in slots.items():
        counts[verb].append(count)
    return {verb for verb, own in counts.items() if verb and holds(own)}


def _are_single(counts: list[int]) -> bool:
    several = sum(count > 1 for count in counts)
    return len(counts) >= _FEWEST_SINGLES and several < _LEAST_SHARE * len(counts)


def _are_lists(counts: list[int]) -> bool:
    several, lists = sum(count > 1 for count in counts), sum(count >= _LIST for count in counts)
    is_common = several >= _LEAST_SHARE * len(counts)
    return is_common and (lists >= _FEWEST_LISTS or several >= _FEWEST_COUPLES)
