"""Keywords: the words by which a text finds stored facts, and how each was written."""

import unicodedata
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS

_WORD = regex.compile(
    r"""
      (?P<boundary>[.!?:;]["'”’)]*(?=\s)|[\n|•])
    | (?P<number>(?:(?<![-=])[<>≤≥]=?[ ]?)?(?:(?<![\w.%)-])[-\N{MINUS SIGN}])?\d+(?:[.,]\d+)*)
      (?:(?<=(?<!\d)\d\d?)[ ]?(?i:[ap]m|[ap]\.m)\b)?   # the "PM" of "9 PM" is no word
    | \p{L}{1,8}[nN]['’][tT]\b | (?<=\w)['’](?i:s|re|ve|ll|d|m)\b
    | (?P<word>
        \p{Lu}(?:\.\p{Lu})+\b | \p{L}{1,2}&\p{L}{1,2}\b | [cfCF](?:\+\+|\#)   # U.S., R&D, C++
      | [\p{Han}\p{Hiragana}]
      | \p{L}[[\p{L}\p{N}\p{M}\xad]--[\p{Han}\p{Hiragana}]]*
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}(?!\d))|(?<=^[^.]*)\.0+$")
_PLAIN_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "\N{MINUS SIGN}": "-", " ": None})
# Unicode does not take these apart into a letter and its accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\xad": None})
_ACRONYM_PLURAL = regex.compile(r"(?<=\p{Lu}{2})s$")
_ALSO_NAMES = ("Will", "May")
_FEWEST_SHOUTED_WORDS = 4

# Words that phrase a fact and are seldom its topic: "name" in "X is another name for Y".
_PHRASING = """
name word term mean means meaning kind type sort form call called know known refer define defined
definition describe denote stand use used synonym antonym opposite abbreviation acronym short alias
equal equivalent different example instance part way thing something someone one like relate related
"""


class Case(StrEnum):
    """Each value is the mark that a stored key carries."""

    LOWER = ""
    OPENING = "^"  # A capital that the start of a sentence explains.
    NAME = "*"
    ACRONYM = "!"


class Keyword(NamedTuple):
    """`key` is the lemma and `form` the word itself, both in lower case and without accents."""

    key: str
    form: str
    case: Case


def keywords(text: str) -> list[Keyword]:
    """In order, without stop words. "US", "IT" and the "A" of "Zone A" are not among those."""
    shouted = text.isupper() and len(text.split()) >= _FEWEST_SHOUTED_WORDS
    found, opening = [], True
    for match in _WORD.finditer(text):
        boundary, number, word = match.groups()
        if number:
            key = _THOUSANDS.sub("", number.translate(_PLAIN_SIGNS))
            found.append(Keyword(key, key, Case.LOWER))
        elif word:
            if shouted and not text.startswith(":", match.end()):
                word, opening = word.capitalize(), True
            if keyword := _keyword(word, opening):
                found.append(keyword)
        opening = bool(boundary)
    return found


def is_phrasing(key: str) -> bool:
    return key in _phrasing_keys()


def folded(word: str) -> str:
    """In lower case and without accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1 << 16)
def _keyword(word: str, opening: bool) -> Keyword | None:
    word = _ACRONYM_PLURAL.sub("", word.replace(".", ""))
    form = "".join(folded(word).split())
    if word.isupper() and len(word) > 1:
        case = Case.ACRONYM
    elif word[0].isupper():
        case = Case.OPENING if opening else Case.NAME
    else:
        case = Case.LOWER
    if form not in STOP_WORDS:
        return Keyword(lemma(form), form, case) if form else None
    is_label = word == "A" and not opening
    if case is Case.ACRONYM or is_label or word in _ALSO_NAMES:
        return Keyword(form, form, case)
    return None


@lru_cache(maxsize=1)
def _phrasing_keys() -> frozenset[str]:
    return frozenset(map(lemma, _PHRASING.split()))
