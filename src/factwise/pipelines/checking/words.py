"""The words by which a claim is compared with its evidence."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from factwise.retrieval.search_terms import search_terms

_LETTERS = re.compile(r"[^\W\d_]+")
_HYPHENATED = re.compile(r"\b([^\W\d_]{1,12})-([^\W\d_]{1,12})\b")
_LONGEST_PART = 5


@lru_cache(maxsize=1 << 12)
def vocabulary(text: str) -> frozenset[str]:
    """A text's terms, and its short words joined in pairs, so that "take out" meets "takeout"."""
    pairs = pairwise(_LETTERS.findall(text))
    joined = (one + other for one, other in pairs if max(len(one), len(other)) <= _LONGEST_PART)
    return frozenset([*search_terms(text), *(word.lower() for word in joined)])


def vocabulary_of(texts: Iterable[str]) -> set[str]:
    return set[str]().union(*map(vocabulary, texts))


def spelled_as_in(known: set[str], claim: str) -> str:
    """The claim with "Wi-Fi" as "WiFi", if that is how its sources know the word."""

    def spelled(match: re.Match[str]) -> str:
        joined = match[1] + match[2]
        is_new = not known.issuperset(search_terms(match[0]))
        return joined if is_new and known.intersection(search_terms(joined)) else match[0]

    return _HYPHENATED.sub(spelled, claim)
