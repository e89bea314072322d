"""Putting a name in place of a pronoun that points to an earlier sentence."""

import re
from collections.abc import Sequence

from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS

_AUXILIARY_VERBS = """is are was were has have had do does did can cannot could will would shall
should may might must isn't aren't wasn't weren't hasn't haven't don't doesn't didn't can't won't"""
AUXILIARIES = frozenset(_AUXILIARY_VERBS.split())
_PLAIN_VERBS = """get need cost take come include receive pay last run offer require cover allow use
give make go arrive start earn keep work apply expire provide contain also only usually now"""
_VERBS = AUXILIARIES | frozenset(_PLAIN_VERBS.split())
_OPENING = re.compile(r"(It|They|He|She)(?:('s|'re|'ll)|\b)|(Its|Their|His|Her)\b")
_EMPTY_IT = re.compile(
    r"It(?:'s| is| was| (?:may|can|would|will) be)(?: \w+){1,3} (?:to|that|whether|if|for)\b"
    r"|It (?:seems|appears|depends|looks like|takes [\w -]{1,30} (?:to|for)\b)"
)
_POINTING = re.compile(
    r"(?i)\b(?:it|its|they|them|their|he|she|him|his|her|this|these|those|such)\b"
)
_PERSONAL = {"i", "we", "you", "it", "they", "he", "she", "there", "this", "that", "these", "here"}
_DETERMINERS = {"the", "a", "an", "our", "your", "all", "each", "every", "most"}
_OBJECT = re.compile(r"\b(?:an?|the) (?!(?:hour|day|night|week|month|year)\b)")
_LONGEST_SUBJECT = 6
_SPELLED_OUT = {"'s": " is", "'re": " are", "'ll": " will"}


def points_back(sentence: str) -> bool:
    return _POINTING.search(sentence) is not None


def resolved(sentence: str, previous: str) -> str:
    """With the previous sentence's subject for an opening pronoun, where nothing else could be."""
    pronoun = _OPENING.match(sentence)
    if not pronoun or _EMPTY_IT.match(sentence):
        return sentence
    words = previous.split()
    subject = words[: _verb_place(words)]
    if not subject or not _is_the_one(pronoun[1] or pronoun[3], subject, words[len(subject) :]):
        return sentence
    ending = "'s" if pronoun[3] else _SPELLED_OUT.get(pronoun[2], "")
    return " ".join(subject).rstrip(",") + ending + sentence[pronoun.end() :]


def _verb_place(words: Sequence[str]) -> int:
    """Where the verb stands after a plain subject; 0 if the sentence opens in another way."""
    lowered = [word.lower() for word in words[: _LONGEST_SUBJECT + 2]]
    if not lowered or lowered[0] in _PERSONAL or lowered[0] in STOP_WORDS - _DETERMINERS:
        return 0
    for place in range(1, min(len(words) - 1, _LONGEST_SUBJECT + 1)):
        word, following = words[place], lowered[place + 1]
        if lowered[place - 1] in _DETERMINERS or not word.islower():
            continue
        if word in AUXILIARIES or (word in _VERBS and following not in AUXILIARIES):
            return place
        if word.endswith((",", ":")) or word in STOP_WORDS - {"of"}:
            return 0
        is_inflected = lemma(word) != word and not word.endswith("ing")
        if is_inflected and following not in _VERBS and not following.endswith("ed"):
            return place
    return 0


def _is_the_one(pronoun: str, subject: Sequence[str], rest: Sequence[str]) -> bool:
    head = subject[-1]
    is_plural = head.endswith("s") and lemma(head.lower()) != head.lower()
    objects = rest[: next((n for n, w in enumerate(rest) if w in ("in", "on", "at")), len(rest))]
    names_another = any(word[0].isupper() for word in objects)
    if pronoun in ("They", "Their"):
        return is_plural and not names_another
    if pronoun in ("It", "Its"):
        is_described = rest[0] in ("is", "was")
        has_object = names_another or _OBJECT.search(" ".join(objects)) is not None
        return not is_plural and (is_described or not has_object)
    return not is_plural and head[0].isupper() and not names_another
