"""A Unigram tokenizer that starts at once.

Loading DeBERTa's 128,000 pieces takes longer than judging a pair. A text can only be split into
pieces that occur in it, so for the first texts a tokenizer of those alone gives the same result.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer, models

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
        and about.get("normalizer")
        and about.get("pre_tokenizer")
        and all(token["special"] for token in about["added_tokens"])
    )


def save_pieces(about: dict[str, Any], folder: Path) -> None:
    texts, scores = zip(*about["model"]["vocab"], strict=True)
    pieces = np.array([text.encode() for text in texts])
    order = pieces.argsort(kind="stable")
    arrays = {
        "sorted": pieces[order].view(np.uint8).reshape(len(pieces), -1),
        "ids": order,
        "scores": np.array(scores, np.float64),
        # An unknown character's score counts from the lowest of all, so that piece always goes in.
        "fixed": order.argsort()[[about["model"]["unk_id"], np.argmin(scores)]],
    }
    (folder / _PIECES).write_bytes(save(arrays))
    empty = {"type": "Unigram", "unk_id": 0, "vocab": [["", 0]]}
    frame = {**about, "added_tokens": [], "padding": None, "truncation": None, "model": empty}
    (folder / _FRAME).write_text(json.dumps(frame))


def has_pieces(folder: Path) -> bool:
    return (folder / _FRAME).exists()


class QuickUnigram:
    """`frame` is the tokenizer without its pieces, and `load_whole` gives it with all of them."""

    def __init__(self, folder: Path, load_whole: Callable[[], Tokenizer]) -> None:
        self.frame = Tokenizer.from_file(str(folder / _FRAME))
        arrays = load_file(folder / _PIECES)
        self._pieces = arrays["sorted"].view(f"S{arrays['sorted'].shape[1]}")[:, 0]
        self._ids, self._scores, self._fixed = arrays["ids"], arrays["scores"], arrays["fixed"]
        self._load_whole, self._spent = load_whole, 0
        self._whole: Tokenizer | None = None

    def __call__(self, text: str) -> Split:
        self._spent += len(text) + _CHARACTERS_PER_CALL
        if self._spent <= _QUICK_CHARACTERS and "\0" not in text:  # NumPy drops a final NUL.
            return self._quickly(text)
        self._whole = self._whole or self._load_whole()
        return split_by(self._whole, text)

    def _quickly(self, text: str) -> Split:
        normalizer, pre_tokenizer = self.frame.normalizer, self.frame.pre_tokenizer
        longest = self._pieces.itemsize
        parts = {
            word[start:stop].encode()[:longest]
            for word, _ in pre_tokenizer.pre_tokenize_str(normalizer.normalize_str(text))
            for start in range(len(word))
            for stop in range(start + 1, min(len(word), start + longest) + 1)
        }
        wanted = np.array(list(parts), self._pieces.dtype)
        places = self._pieces.searchsorted(wanted, side="right") - 1
        places = np.array(sorted({*places[self._pieces[places] == wanted], *self._fixed}))
        ids = self._ids[places]
        pieces = zip(self._pieces[places].tolist(), self._scores[ids].tolist(), strict=True)
        unknown = int(places.searchsorted(self._fixed[0]))
        small = Tokenizer(models.Unigram([(own.decode(), score) for own, score in pieces], unknown))
        small.normalizer, small.pre_tokenizer = normalizer, pre_tokenizer
        found, offsets = split_by(small, text)
        return ids[found].tolist(), offsets
