"""Pairs whose texts differ in one term, of which a fact names both."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from factwise.runtime.model import ModelInput
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of

_ARTICLES = frozenset(["a", "an", "the"])
_LONGEST_TERM, _LONGEST_TEXT = 5, 100


def is_told_swap(model_input: ModelInput) -> bool:
    if not model_input.user or len(model_input.first) > _LONGEST_TEXT:
        return False
    first, second = _plain(model_input.first.words), _plain(model_input.second.words)
    swaps = {
        (first[start:stop], second[other_start:other_stop])
        for kind, start, stop, other_start, other_stop in SequenceMatcher(
            None, first, second
        ).get_opcodes()
        if kind != "equal"
    }
    if len(swaps) != 1 or not all(0 < len(term) <= _LONGEST_TERM for term in min(swaps)):
        return False
    terms = {lemma(word) for term in min(swaps) for word in term}
    return any(terms <= set(map(lemma, words_of(fact))) for fact in model_input.user)


def _plain(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word[0].isalnum() and word not in _ARTICLES)
