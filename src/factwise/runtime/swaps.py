"""Pairs whose texts differ in one term, of which a fact names both."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from factwise.runtime.model import ModelInput
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of

_ARTICLES = frozenset(["a", "an", "the"])
_LONGEST_TERM, _LONGEST_TEXT = 5, 100


def swap_in(model_input: ModelInput) -> Literal["alone", "among more"] | None:
    """The claim must differ in one place alone. The premise may say more."""
    if not model_input.user or len(model_input.first) > _LONGEST_TEXT:
        return None
    first, second = _plain(model_input.first.words), _plain(model_input.second.words)
    edits = {
        (first[start:stop], second[other_start:other_stop])
        for kind, start, stop, other_start, other_stop in SequenceMatcher(
            None, first, second
        ).get_opcodes()
        if kind != "equal"
    }
    swaps = [(old, new) for old, new in edits if new]
    if len(swaps) != 1 or not swaps[0][0] or len(swaps[0][1]) > _LONGEST_TERM:
        return None
    old, new = map(set, swaps[0])
    facts = [set(words_of(fact)) for fact in model_input.user]
    named = [own for own in facts if _names(own, new) and any(_names(own, {word}) for word in old)]
    if len(edits) == 1 and any(_names(own, old) for own in named):
        return "alone"
    return "among more" if named else None


def _names(fact: set[str], words: set[str]) -> bool:
    # By letters first, as the dictionary of lemmas is slow to load.
    return words <= fact or set(map(lemma, words)) <= set(map(lemma, fact))


def _plain(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word[0].isalnum() and word not in _ARTICLES)
