"""The words of two texts, and whether a fact uses them in the same sense."""

import re
from dataclasses import dataclass
from itertools import pairwise

from factwise.knowledge.indexing import Filed
from factwise.retrieval.commonness import is_everyday, rank, relatives
from factwise.text.keywords import Case, Keyword, is_phrasing, keywords

_HYPHENATED = re.compile(r"\b([^\W\d]\w{0,30})[-‐\xad]\s*(\w+)")  # noqa: RUF001
# Staff type "eta" and "sow" for acronyms, but hardly a word as common as "sad".
_NEVER_AN_ACRONYM_RANKS = 10_000


@dataclass(frozen=True)
class Wanted:
    """The keys of each text. `pairs` stand next to each other in one of them.

    `everyday` gives the letter cases of each key that is only ever written as an everyday word.
    `related` leads from a key that the texts lack, as "graduation", to theirs, as "graduate",
    and `relatives_of` leads back.
    """

    first: frozenset[str]
    second: frozenset[str]
    keys: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    everyday: dict[str, set[Case]]
    related: dict[str, str]
    relatives_of: dict[str, list[str]]

    @classmethod
    def of(cls, first: str, second: str) -> "Wanted":
        texts = [_keywords(first), _keywords(second)]
        keys = [[word.key for word in words] for words in texts]
        words = {word for words in texts for word in words}
        unusual = {word.key for word in words if not is_everyday(word.form)}
        everyday: dict[str, set[Case]] = {}
        for word in words:
            if word.key not in unusual:
                everyday.setdefault(word.key, set()).add(word.case)
        pairs = frozenset(pair for own in keys for pair in pairwise(own))
        held = frozenset(keys[0] + keys[1])
        related = {
            other: word.key
            for word in sorted(words)
            if word.case in (Case.LOWER, Case.OPENING) and not is_phrasing(word.key)
            for other in relatives(word.form)
            if other not in held
        }
        relatives_of: dict[str, list[str]] = {}
        for other, key in related.items():
            relatives_of.setdefault(key, []).append(other)
        sides = frozenset(keys[0]), frozenset(keys[1])
        return cls(*sides, held, pairs, everyday, related, relatives_of)

    def spellings(self, key: str) -> list[str]:
        return [key, *self.relatives_of.get(key, ())]

    def respelled(self, fact: Filed) -> Filed:
        """With the texts' keys in place of their relatives."""
        if self.related.keys().isdisjoint(fact.cases):
            return fact
        cases = {self.related.get(key, key): case for key, case in fact.cases.items()}
        return Filed(cases, tuple(self.related.get(key, key) for key in fact.head))

    def shared_with(self, fact: Filed) -> list[str]:
        """The fact's keys that a text holds, less those that only phrase it."""
        shared = [key for key in fact.cases if key in self.keys]
        return [key for key in shared if not is_phrasing(key) or fact.head == (key,)]

    def is_doubtful(self, fact: Filed, key: str) -> bool:
        """Is it perhaps a name in the fact, and the everyday word in the texts, as "Slack" is?"""
        written, case = self.everyday.get(key), fact.cases[key]
        if written is None or case is Case.LOWER or (case is Case.OPENING and key not in fact.head):
            return False
        return Case.ACRONYM not in written if case is Case.ACRONYM else written == {Case.LOWER}

    def is_renamed(self, fact: Filed, key: str) -> bool:
        """Is it the everyday word in the fact, and only a name in the texts?"""
        written = self.everyday.get(key)
        return bool(
            written and fact.cases[key] is Case.LOWER and written <= {Case.NAME, Case.ACRONYM}
        )

    def is_misled_by(self, fact: Filed) -> bool:
        """Does it explain an acronym such as "SAD", where the texts have the everyday word?"""
        if len(fact.head) != 1 or fact.cases[key := fact.head[0]] is not Case.ACRONYM:
            return False
        return self.is_doubtful(fact, key) and rank(key) < _NEVER_AN_ACRONYM_RANKS


def _keywords(text: str) -> list[Keyword]:
    """With each hyphenated word as one too, as the hyphen may only end a line."""
    joined = ("".join(parts) for parts in _HYPHENATED.findall(text))
    return keywords(text) + [word for whole in joined for word in keywords(f"a {whole}")]
