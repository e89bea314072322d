"""Facts that say the same, or may."""

from collections.abc import Iterable, Sequence

from factwise.knowledge.writes import hidden_key
from factwise.text.keywords import is_phrasing, keywords
from factwise.types import Fact


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    """The first of those that only letter case, spacing and a closing full stop tell apart."""
    firsts: dict[str, Fact] = {}
    for fact in facts:
        firsts.setdefault(hidden_key(fact.text), fact)
    return list(firsts.values())


def twins_among(facts: Sequence[Fact]) -> dict[Fact, frozenset[Fact]]:
    """For each fact, the others that may be wordings of it: one has half of the other's keys."""
    keys = {f: {w.key for w in keywords(f.text) if not is_phrasing(w.key)} for f in facts}

    def may_repeat(one: set[str], other: set[str]) -> bool:
        return 2 * len(one & other) >= max(1, min(len(one), len(other)))

    return {
        fact: frozenset(f for f in facts if f != fact and may_repeat(keys[fact], keys[f]))
        for fact in facts
    }
