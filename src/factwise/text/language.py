"""Telling English from other languages, a sentence at a time."""

from collections.abc import Container

import regex

from factwise.text.lemmas import is_known
from factwise.text.terms import STOP_WORDS

_WORD = regex.compile(r"(?<![\w/@.=-])\p{L}[\p{L}\p{M}]*+(?![\w/@=]|\.\w)")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.VERSION1)
_LETTER = regex.compile(r"\p{L}")
# The commonest words of other languages in the Latin script. English dictionaries list many.
_FOREIGN_FUNCTION_WORDS = """
al als auf aux avec avez bei com como con dan dans das dei del dem den der des det di die du een
ein eine el ela ele elle en er es est esta et ett för für het hay ich il ils ist je jest la las le
les los mit na nach nicht nie niet non nous och og op para pas por pour que qui se ser si sie sind
som son sont su sur sus um uma un una und une van vi von vous wir y yang zu är de da em är été à é è
"""
_FOREIGN = frozenset(_FOREIGN_FUNCTION_WORDS.split())
# Other languages have these too.
_SHARED = frozenset(["a", "an", "am", "as", "do", "i", "in", "me", "no", "on", "so", "was", "per"])


def is_english(text: str, jargon: Container[str] = ()) -> bool:
    """Names, numbers and the lower-case words of `jargon` count for no language."""
    if 2 * len(_OTHER_SCRIPT.findall(text)) > len(_LETTER.findall(text)):
        return False
    english = foreign = unknown = 0.0
    for place, match in enumerate(_WORD.finditer(text)):
        word = match[0].lower()
        is_name = not match[0].islower()
        if word in _SHARED or word in jargon or (is_name and place and word not in STOP_WORDS):
            continue
        if word in STOP_WORDS:
            english += 2
        elif word in _FOREIGN:
            foreign += 1 if is_name else 2
        elif is_known(word) and word.isascii():
            english += 0.5
        elif not is_name:
            unknown += 1 if word.isascii() else 1.5
    return foreign + unknown < max(2.5, english + 1.5)
