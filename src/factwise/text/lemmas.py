"""Lemmas: the keys on which two word forms count as one word."""

import sys
from functools import lru_cache

from simplemma.strategies import DictionaryLookupStrategy

_DICTIONARY = DictionaryLookupStrategy()
_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
_SHORTEST_STEM = 3


@lru_cache(maxsize=1 << 15)
def lemma(word: str) -> str:
    """The dictionary form of a lower-cased word, or a stem where the dictionary lacks it."""
    if not word.isalpha() and word != "n't":
        return word
    return sys.intern(_look_up(word) or _guess(word))


def is_known(word: str) -> bool:
    return _look_up(word) is not None


def _look_up(word: str) -> str | None:
    found = _DICTIONARY.get_lemma(word, "en")
    return found.lower() if found and found.isalpha() else None


def _guess(word: str) -> str:
    """Users' own terms are in no dictionary, yet "zorbles" must meet "zorble"."""
    for ending, replacement in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > _SHORTEST_STEM and (found := _look_up(stem + replacement)):
            return found
    for ending, replacement in (
        ("ies", "y"),
        ("ie", "y"),
        ("ing", ""),
        ("ed", ""),
        ("s", ""),
        ("e", ""),
    ):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM:
            # Strip again: a singular may itself end like a plural.
            return _guess(stem + replacement)
    return word
