"""A Unigram tokenizer that starts at once.

Loading DeBERTa's 128,000 pieces takes longer than judging a pair. A text can only be split into
pieces that occur in it, so for the first texts a tokenizer of those alone gives the same result.
"""

import json
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save
from tokenizers import Tokenizer, models

from factwise.runtime.arrays import Integers, integers
from factwise.runtime.subwords import Split, split_by

_PIECES, _FRAME = "pieces.safetensors", "frame.json"
# Up to here, splitting by small tokenizers has cost less than loading the whole one.
_QUICK_CHARACTERS = 10_000
_CHARACTERS_PER_CALL = 20


def is_plain_unigram(about: dict[str, Any]) -> bool:
    """`about` is a tokenizer's JSON."""
    model = about["model"]
    return bool(
        model.get("type") == "Unigram"
        and model["unk_id"] is not None
        and not model.get("byte_fallback")
        and not any(text.endswith("\0") for text, _ in model["vocab"])  # NumPy would drop it.
        and about.get("normalizer")
        and about.get("pre_tokenizer")
        and all(token["special"] for token in about["added_tokens"])
    )


def save_pieces(about: dict[str, Any], folder: Path) -> None:
    texts, scores = zip(*about["model"]["vocab"], strict=True)
    pieces = np.array([text.encode() for text in texts])
    order = pieces.argsort(kind="stable")
    arrays: dict[str, Any] = {
        "sorted": pieces[order].view(np.uint8).reshape(len(pieces), -1),
        "ids": order,
        "scores": np.array(scores, np.float64),
        # An unknown character's score counts from the lowest of all, so that piece always goes in.
        "fixed": order.argsort()[[about["model"]["unk_id"], np.argmin(scores)]],
    }
    (folder / _PIECES).write_bytes(save(arrays))
    empty: dict[str, Any] = {"type": "Unigram", "unk_id": 0, "vocab": [["", 0]]}
    frame: dict[str, Any] = {
        **about,
        "added_tokens": [],
        "padding": None,
        "truncation": None,
        "model": empty,
    }
    (folder / _FRAME).write_text(json.dumps(frame))


def has_pieces(folder: Path) -> bool:
    return (folder / _FRAME).exists()


class QuickUnigram:
    """`frame` is the tokenizer without its pieces."""

    def __init__(self, folder: Path) -> None:
        self.frame = Tokenizer.from_file(str(folder / _FRAME))
        self._pieces = _pieces_in((folder / _PIECES).read_bytes())
        self._spent = 0

    def __call__(self, text: str) -> Split:
        self._spent += len(text) + _CHARACTERS_PER_CALL
        if self._spent > _QUICK_CHARACTERS:
            model, ids = self._pieces.whole
        else:
            normalised = self.frame.normalizer.normalize_str(text)
            words = [word for word, _ in self.frame.pre_tokenizer.pre_tokenize_str(normalised)]
            model, ids = self._pieces.found_in(words)
        tokenizer = Tokenizer(model)
        tokenizer.normalizer, tokenizer.pre_tokenizer = (
            self.frame.normalizer,
            self.frame.pre_tokenizer,
        )
        found, offsets = split_by(tokenizer, text)
        return [ids[own] for own in found], offsets


class _Pieces:
    """It gives models of some pieces, each with the whole vocabulary's id for each of its own."""

    def __init__(self, content: bytes) -> None:
        arrays = load(content)
        self._sorted = arrays["sorted"].view(f"S{arrays['sorted'].shape[1]}")[:, 0]
        self._ids, self._scores, self._fixed = arrays["ids"], arrays["scores"], arrays["fixed"]

    @cached_property
    def whole(self) -> tuple[models.Unigram, list[int]]:
        return self._model(np.arange(len(self._sorted)))

    def found_in(self, words: list[str]) -> tuple[models.Unigram, list[int]]:
        longest = self._sorted.itemsize
        parts = {
            word[start:stop].encode()[:longest]
            for word in words
            for start in range(len(word))
            for stop in range(start + 1, min(len(word), start + longest) + 1)
        }
        wanted = np.array(list(parts), self._sorted.dtype)
        places = self._sorted.searchsorted(wanted, side="right") - 1
        return self._model(
            integers(sorted({*places[self._sorted[places] == wanted], *self._fixed}))
        )

    def _model(self, places: Integers) -> tuple[models.Unigram, list[int]]:
        ids = self._ids[places]
        texts = map(bytes.decode, self._sorted[places].tolist())
        pieces = list(zip(texts, self._scores[ids].tolist(), strict=True))
        return models.Unigram(pieces, int(places.searchsorted(self._fixed[0]))), ids.tolist()


# The sizes of one family share their pieces.
_pieces_in = lru_cache(maxsize=4)(_Pieces)
