"""Texts with meanings in place of the unknown names that the refiner's reader explains."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from factwise.runtime.model import ModelInput
from factwise.text.lemmas import is_known
from factwise.text.tokens import Tokens, tokenize, words_of

if TYPE_CHECKING:
    from factwise.runtime.refinement.aliases import Alias

_CONFIDENT = 0.9


def names_a_stranger(model_input: ModelInput) -> bool:
    """Whether a fact holds a word of the texts that is in no dictionary."""
    told = {word for fact in model_input.user for word in words_of(fact)}
    return _has_stranger(told.intersection([*model_input.first.words, *model_input.second.words]))


def trusted(model_input: ModelInput, aliases: Iterable["Alias"]) -> list["Alias"]:
    """A known word stays: it may be meant in its everyday sense, which the adapter can tell."""
    texts = model_input.first, model_input.second
    return [
        alias
        for alias in aliases
        if alias.confidence >= _CONFIDENT
        and _has_stranger(texts[alias.side].words[index] for index in alias.words)
        and not _has_stranger(words_of(alias.other))
    ]


def with_meanings(model_input: ModelInput, aliases: Sequence["Alias"]) -> ModelInput:
    """Without the facts that gave the meanings, which would now only distract."""
    first, second = (
        _replaced(text, [alias for alias in aliases if alias.side == side])
        for side, text in enumerate((model_input.first, model_input.second))
    )
    spent = {alias.fact for alias in aliases}
    facts = [fact for fact in model_input.user if fact not in spent]
    return replace(model_input, first=first, second=second, user=facts)


def _replaced(tokens: Tokens, aliases: Iterable["Alias"]) -> Tokens:
    parts, done = [], tokens.starts[0]
    for alias in sorted(aliases, key=lambda alias: alias.words.start):
        parts += [tokens.text[done : tokens.starts[alias.words[0]]], alias.other]
        done = tokens.ends[alias.words[-1]]
    return tokenize("".join([*parts, tokens.text[done : tokens.ends[-1]]]))


def _has_stranger(words: Iterable[str]) -> bool:
    return any(word.isalpha() and not is_known(word) for word in words)
