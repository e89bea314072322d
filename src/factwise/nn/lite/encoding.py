"""From tokens and facts to the tensors of a batch."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import get_args

import numpy as np
import torch
from torch import Tensor

from factwise.artifacts.config import Step
from factwise.artifacts.vectors import VectorTable
from factwise.nn.embedder import ALPHABET_SIZE
from factwise.nn.network import Batch
from factwise.nn.texts import Texts
from factwise.runtime.model import ModelInput
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of

MAX_WORD_CHARACTERS = 20


def encode(
    inputs: Sequence[ModelInput], vectors: VectorTable | None, device: torch.device
) -> Batch:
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
    return Batch(
        vectors=torch.from_numpy(fixed).to(device),
        characters=_integers(characters, device).view(-1, MAX_WORD_CHARACTERS),
        forms=_integers(forms, device),
        lemmas=_integers(lemmas, device),
        texts={step: _padded(rows, device) for step, rows in texts.items()},
        capitals=torch.from_numpy(capitals).to(device),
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


def _integers(values: object, device: torch.device) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int64)).to(device)


def _padded(texts: list[list[int]], device: torch.device) -> Texts:
    lengths = np.array([len(text) for text in texts], dtype=np.int64)
    words = np.zeros((len(texts), lengths.max(initial=0)), dtype=np.int64)
    words[np.arange(words.shape[1]) < lengths[:, None]] = list(chain.from_iterable(texts))
    return Texts(_integers(words, device), _integers(lengths, device))
