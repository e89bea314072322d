"""Where a sentence's subject ends. A guess is enough, as it only chooses what to compare."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from factwise.text.lemmas import is_known, lemma
from factwise.text.terms import STOP_WORDS

_MOST_SUBJECT_WORDS = 12
_WORD = regex.compile(r"[\w'’-]+(?:[.,:]\d+)*")
_AUXILIARY = regex.compile(
    r"(?:is|are|was|were|has|have|had|do|does|did|can|could|may|might|must|shall|should|will|would"
    r"|ca|wo)(?:n['’]t)?|cannot|never|always"
)
_BEFORE_A_NOUN = regex.compile(
    r"the|an?|our|its|their|this|these|all|each|every|no|of|for|in|on|at|to|by|with|from|and|or"
    r"|over|under|\d+|.*['’]s"
)
_OPENS_A_PHRASE = regex.compile(r"the|an?|that|which|who|when|if|because|and|but|to|after|\d.*")


class Clause(NamedTuple):
    """`verb` is the first word that says something: "owned" in "Hermes is owned by Ana"."""

    subject: str
    rest: str
    verb: str


def clause_of(sentence: str) -> Clause:
    words = list(islice(_WORD.finditer(sentence), _MOST_SUBJECT_WORDS + 1))
    start = _verb_at([word[0] for word in words])
    cut = words[start].start() if start < len(words) else len(sentence)
    return Clause(sentence[:cut], sentence[cut:], verb_of(sentence[cut:]))


def verb_of(rest: str) -> str:
    """Empty where a name or a number comes first."""
    words = (word[0] for word in _WORD.finditer(rest))
    said = (w for w in words if w not in STOP_WORDS and not _AUXILIARY.fullmatch(w))
    word = next(said, "")
    return word if word.isalpha() and word.islower() else ""


@lru_cache(maxsize=1 << 15)
def is_verb(word: str) -> bool:
    """Whether it can be one, which the dictionary shows by a form in -ing."""
    if not word.islower() or word in STOP_WORDS or word.endswith("ing"):
        return False
    base = lemma(word)
    forms = (base, base.removesuffix("e"), base + base[-1], base.removesuffix("ie") + "y")
    return any(is_known(f"{form}ing") for form in forms)


def _verb_at(words: list[str]) -> int:
    auxiliary = next((n for n, word in enumerate(words) if n and _AUXILIARY.fullmatch(word)), None)
    guess = next((n for n in range(1, auxiliary or len(words)) if _is_finite(words, n)), None)
    if auxiliary and not (guess and any(map(_OPENS_A_PHRASE.fullmatch, words[guess:auxiliary]))):
        return auxiliary  # The "reports" of "Expense reports are due" is no verb.
    content = [n for n, word in enumerate(words) if word.lower() not in STOP_WORDS]
    return guess or (content[len(content) > 2] + 1 if content else 1)


def _is_finite(words: list[str], at: int) -> bool:
    before, word, after = words[at - 1].lower(), words[at], "".join(words[at + 1 : at + 2])
    if not is_verb(word) or (_BEFORE_A_NOUN.fullmatch(before) and not _is_label(words, at - 1)):
        return False
    if lemma(word) == word:
        return before.endswith("s") and lemma(before) != before and not after.endswith("s")
    return after != "of" or word.startswith("consist")


def _is_label(words: list[str], at: int) -> bool:
    """The 12 of "Room 12 seats four", and the A of "Plan A costs more"."""
    return at > 0 and (words[at].isdigit() or words[at] == "A") and not words[at - 1].islower()
