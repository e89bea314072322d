"""Numbers as people write them: in digits, in words, or with a scale such as "k"."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), start=2)},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_PARTS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25}

_WORD = rf"(?:{'|'.join(sorted(_VALUES, key=len, reverse=True))})\b"
_SCALE = r"(?:dozen|hundred|thousand|million|billion)\b"
_DIGITS = r"(?:(?<![\w.])[-\N{MINUS SIGN}])?(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,9})?(?!\d)"
NUMERAL = rf"""(?:
      {_DIGITS}(?:(?-i:k)\b|[ ]{_SCALE})?
    | (?:half[ ]an?|(?:a|three)[ -]quarters?[ ]of[ ]an?)\b(?:[ ]{_SCALE})?
    | (?:{_WORD}|a[ ]{_SCALE})(?:[ -](?:{_WORD}|{_SCALE})|(?<=[dn])[ ]and[ ]{_WORD}){{0,8}}
      (?:[ ]and[ ]a[ ]half\b)?
)"""
"""A pattern for the verbose and case-blind flags."""


def value_of(numeral: str) -> float:
    """The value of a text that `NUMERAL` matches."""
    text = numeral.lower().replace(",", "").replace("\N{MINUS SIGN}", "-")
    total, part = 0.0, 0.0
    if text.endswith(" and a half"):
        total, text = 0.5, text.removesuffix(" and a half")
    for word in re.findall(r"-?[\d.]+|[a-z]+", text):
        if word in _VALUES:
            part += _VALUES[word]
        elif factor := _SCALES.get(word) or _PARTS.get(word):
            part = (part or 1) * factor
            if factor >= _SCALES["thousand"]:
                total, part = total + part, 0
        elif not word.isalpha():
            part = float(word)
    return total + part
