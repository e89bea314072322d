"""A model whose logits are kept in FACTWISE_WORK, so that a second run reads nothing twice.

They are kept before the temperature is applied, and only for inputs without a user's facts.
"""

import json
import os
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from factwise import Checker
from factwise.artifacts.folder import find_model
from factwise.pipelines.runs import AnyPredictor, parts_of
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.text.tokens import Tokens


class RememberedModel(Model):
    longest_span = 0

    def __init__(self, model: Model, path: Path) -> None:
        self.config, self._model, self._path = model.config, model, path
        lines = path.read_text().splitlines() if path.exists() else []
        self._known: dict[str, list[float]] = dict(map(json.loads, lines))

    def fits(self, first: Tokens, second: Tokens) -> bool:
        return self._model.fits(first, second)

    def readable(self, first: Tokens, second: Tokens, facts: Sequence[str]) -> Sequence[str]:
        return self._model.readable(first, second, facts)

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        return self._model.updated_words(model_input, fact)

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        if any(own.user for own in inputs):
            return self._model.predict(inputs)
        keys, temperature = list(map(_key, inputs)), getattr(self.config, "temperature", 1)
        if new := {k: own for k, own in zip(keys, inputs, strict=True) if k not in self._known}:
            logits = ((own * temperature).tolist() for own in self._model.predict([*new.values()]))
            self._known.update(zip(new, logits, strict=True))
            with self._path.open("a") as file:
                file.writelines(f"{json.dumps([key, self._known[key]])}\n" for key in new)
        return [np.array(self._known[key], dtype=np.float32) / temperature for key in keys]


def remembering(predictor: AnyPredictor, name: str | None) -> Checker:
    """`name` is the model's, if it has weights of its own."""
    model, finder = parts_of(predictor)
    if not (work := os.environ.get("FACTWISE_WORK")):
        return Checker(model, finder)
    weights = (find_model(name) / "model.safetensors").read_bytes() if name else b""
    digest = sha256(getattr(model.config, "backbone", "").encode() + weights).hexdigest()[:16]
    Path(work).mkdir(parents=True, exist_ok=True)
    return Checker(RememberedModel(model, Path(work, f"logits-{digest}.jsonl")), finder)


def _key(own: ModelInput) -> str:
    texts = [own.first.covered(), own.second.covered(), own.user, own.background]
    return sha256(json.dumps(texts).encode()).hexdigest()[:20]
