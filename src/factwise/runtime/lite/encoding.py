"""From tokens and facts to the arrays of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from factwise.artifacts.config import Step
from factwise.artifacts.vectors import VectorTable
from factwise.runtime.arrays import FlatTexts, Floats, Integers, integers
from factwise.runtime.model import ModelInput
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of

ALPHABET_SIZE = 256
FILTER_WIDTH = 5
MAX_WORD_CHARACTERS = 20


@dataclass(frozen=True)
class Encoded:
    """A form is a spelling; a word is one form within one example."""

    vectors: Floats  # [forms, vector size]
    characters: NDArray[np.uint8]  # [forms, MAX_WORD_CHARACTERS], padded with 0
    forms: Integers  # [words]
    lemmas: Integers  # [words]
    texts: dict[Step, FlatTexts]
    capitals: NDArray[np.bool_]  # [tokens of all first texts, then of all second texts]


def encode(inputs: Sequence[ModelInput], vectors: VectorTable | None) -> Encoded:
    form_numbers: dict[str, int] = {}
    forms: list[int] = []
    lemmas: list[int] = []
    texts: dict[Step, list[list[int]]] = {step: [] for step in get_args(Step)}
    for model_input in inputs:
        steps: dict[Step, Sequence[Sequence[str]]] = {
            "first": [model_input.first.words],
            "second": [model_input.second.words],
            "background": [_fact_words(fact) for fact in model_input.background],
            "user": [_fact_words(fact) for fact in model_input.user],
        }
        # Rows and lemma numbers start afresh for each example, so examples cannot meet.
        distinct = dict.fromkeys(chain.from_iterable(chain.from_iterable(steps.values())))
        rows = {word: row for row, word in enumerate(distinct, start=len(forms))}
        first_row: dict[str, int] = {}
        lemmas += [first_row.setdefault(lemma(word), row) for word, row in rows.items()]
        forms += [form_numbers.setdefault(word, len(form_numbers)) for word in rows]
        for step, word_lists in steps.items():
            texts[step] += [[rows[word] for word in words] for words in word_lists]

    spellings = list(form_numbers)
    characters = np.frombuffer(b"".join(map(_spell, spellings)), dtype=np.uint8)
    fixed = vectors.look_up(spellings) if vectors else np.zeros((len(spellings), 0), np.float32)
    both = [model_input.first for model_input in inputs] + [
        model_input.second for model_input in inputs
    ]
    capitals = np.fromiter(chain.from_iterable(tokens.capitals() for tokens in both), dtype=bool)
    return Encoded(
        vectors=fixed,
        characters=characters.reshape(-1, MAX_WORD_CHARACTERS),
        forms=integers(forms),
        lemmas=integers(lemmas),
        texts={
            step: FlatTexts(integers(chain.from_iterable(rows)), integers(map(len, rows)))
            for step, rows in texts.items()
        },
        capitals=capitals,
    )


@lru_cache(maxsize=1 << 13)
def _fact_words(fact: str) -> tuple[str, ...]:
    return tuple(words_of(fact))


@lru_cache(maxsize=1 << 14)
def _spell(word: str) -> bytes:
    """ASCII keeps its codes, other characters share the upper half, and 0 is padding."""
    half = ALPHABET_SIZE // 2
    codes = (
        code if code < half else half + code % half for code in map(ord, word[:MAX_WORD_CHARACTERS])
    )
    return bytes(codes).ljust(MAX_WORD_CHARACTERS, b"\0")
