"""Whether some words spell an acronym out, by the cheapest alignment of its letters with them."""

import math
from collections.abc import Sequence
from functools import cache

import regex

from factwise.text.keywords import folded

MOST_LETTERS = 12
WORD = regex.compile(r"(?:\p{Lu}\.){2,}|[\p{L}\p{M}\p{N}]+(?:['’]\p{L}*)?|&")

_SMALL = "a an the of and & or for in on to at by with from as per de du des la le der und et"
SMALL_WORDS = frozenset(_SMALL.split())
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|\.")
_PLURAL = regex.compile(r"(?<=[\p{Lu}\d].*[\p{Lu}\d])['’]?s$")
_NUMBER_WORDS = "zero one two three four five six seven eight nine"
_READ_AS = {str(digit): [word] for digit, word in enumerate(_NUMBER_WORDS.split())}
_READ_AS |= {"2": ["two", "to"], "4": ["four", "for"], "&": ["and"], "x": ["ex", "cross", "trans"]}

# The costs of all that is not "each word gives its initial".
_SMALL_WORD, _CAPITALISED_WORD, _PLAIN_WORD = 0.02, 1.0, 1.2
_SMALL_LETTER, _NEXT_LETTER, _INNER_LETTER, _LETTER_OF_COMPOUND = 0.1, 0.3, 0.6, 0.45
_COMPOUND = 12


def singular(acronym: str) -> str:
    return _PLURAL.sub("", acronym)


def is_acronym(word: str) -> bool:
    """True of "SLA", "DoD", "R&D", "2FA" and "S3"."""
    marks = sum(letter.isupper() or letter.isdigit() for letter in word)
    is_one_word = " " not in word.rstrip("0123456789 ")
    return marks > 1 and not word.islower() and any(map(str.isalpha, word)) and is_one_word


def spelling_cost(acronym: str, long_form: str, *, strict: bool = False) -> float | None:
    """`None` if the words do not spell it. Be `strict` where nothing else says that they might."""
    letters = [letter for letter in singular(acronym) if letter.isalnum() or letter == "&"]
    words = [part for word in WORD.findall(long_form) for part in _HUMP.split(word) if part]
    if not 1 < len(letters) <= MOST_LETTERS or not 0 < len(words) <= 2 * len(letters) + 3:
        return None
    if singular(acronym) in map(singular, long_form.split()) or len(long_form) < len(acronym) + 3:
        return None
    if words[-1].lower() in SMALL_WORDS and words[-1][0].lower() != letters[-1].lower():
        return None
    if not any(map(str.isupper, letters)):
        allowed = 0.09
    elif strict:
        allowed = 0.09 if len(letters) == 2 or len(words) == 1 else 0.75
    else:
        allowed = {2: 0.65, 3: 1.15, 4: 1.5}.get(len(letters), 2.0)
    cost = _cheapest(letters, words)
    return cost if cost <= allowed else None


def _cheapest(letters: Sequence[str], words: Sequence[str]) -> float:
    lowered, plain = [folded(letter) for letter in letters], [folded(word) for word in words]

    @cache
    def from_word(letter: int, word: int) -> float:
        """The cost of spelling `letters[letter:]` with `words[word:]`."""
        if word == len(words):
            return 0 if letter == len(letters) else math.inf
        costs = [_omission(words[word]) + from_word(letter, word + 1) if word else math.inf]
        if letter < len(letters):
            own = lowered[letter]
            if plain[word].startswith((own, *_READ_AS.get(own, ()))):
                costs.append(inside(letter + 1, word, 1))
            if own in "2345" and letter:  # The 3 of "W3C" stands for two more words in W.
                run = plain[word : word + int(own) - 1]
                if [other[:1] for other in run] == [lowered[letter - 1]] * (int(own) - 1):
                    costs.append(from_word(letter + 1, word + len(run)))
        return min(costs)

    @cache
    def inside(letter: int, word: int, place: int) -> float:
        """The same, once `words[word][:place]` is used up."""
        cost = from_word(letter, word + 1)
        if letter < len(letters) and (found := plain[word].find(lowered[letter], place)) >= 0:
            if not letters[letter].isupper() or words[word].isupper():
                step = _SMALL_LETTER
            elif found == place:
                step = _NEXT_LETTER
            else:
                step = _LETTER_OF_COMPOUND if len(words[word]) >= _COMPOUND else _INNER_LETTER
            cost = min(cost, step + inside(letter + 1, word, found + 1))
        return cost

    return from_word(0, 0)


def _omission(word: str) -> float:
    if word.lower() in SMALL_WORDS:
        return _SMALL_WORD
    return _PLAIN_WORD if word[0].islower() else _CAPITALISED_WORD
