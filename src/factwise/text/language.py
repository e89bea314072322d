"""Telling English from other languages, a sentence at a time."""

from collections.abc import Container

import pycld2
import regex

from factwise.text.lemmas import is_known
from factwise.text.terms import STOP_WORDS

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LEAST_UNKNOWN = 0.4


def is_english(text: str, jargon: Container[str] = ()) -> bool:
    """CLD2 tells the language, unless the dictionary and `jargon` show that it is English.

    In a short text, names and loan words alone can mislead CLD2.
    """
    words = _WORD.findall(text)
    plain = [word.lower() for word in words[:1] + [w for w in words[1:] if not w[0].isupper()]]
    unknown = sum(word not in jargon and not is_known(word) for word in plain)
    has_english_grammar = not STOP_WORDS.isdisjoint(plain)
    if not unknown or (has_english_grammar and unknown < _LEAST_UNKNOWN * len(plain)):
        return True
    _, _, ((_, language, _, _), *_) = pycld2.detect(" ".join(words), True, bestEffort=True)
    return language in ("en", "un")
