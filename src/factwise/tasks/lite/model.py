"""The paper's network, with its word vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from torch import Tensor

from factwise.files.places import SHIPPED
from factwise.nn.network import Network, NetworkConfig
from factwise.nn.spans import MAX_SPAN_TOKENS
from factwise.tasks.lite.encoding import encode
from factwise.tasks.lite.vectors import VectorTable
from factwise.tasks.model import Model, ModelConfig, Reading
from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS, content_lemmas
from factwise.text.tokens import words_of

VECTORS_FILE = "vectors.safetensors"


class LiteConfig(ModelConfig):
    kind: Literal["lite"] = "lite"
    network: NetworkConfig


class LiteModel(Model):
    config: LiteConfig
    longest_span = MAX_SPAN_TOKENS
    batch_tokens = 12_000

    def __init__(self, config: LiteConfig, vectors: VectorTable | None) -> None:
        self.config = config
        self.vectors = vectors
        self.network = Network(config.network)

    @property
    def reads_user_facts(self) -> bool:
        return "user" in self.config.network.steps

    def logits(self, readings: Sequence[Reading]) -> Tensor:
        logits: Tensor = self.network(encode(readings, self.vectors, self.device))
        return logits

    def updated_words(self, reading: Reading, fact: str) -> set[str]:
        lemmas = set(content_lemmas(words_of(fact))) - STOP_WORDS
        return {w for w in (*reading.first.words, *reading.second.words) if lemma(w) in lemmas}

    def save_extras(self, folder: Path) -> None:
        if self.vectors:
            self.vectors.save(folder / VECTORS_FILE)


def load_vectors(folder: Path, size: int) -> VectorTable | None:
    if not size:
        return None
    vectors = (
        shipped_vectors() if folder.parent == SHIPPED else VectorTable.load(folder / VECTORS_FILE)
    )
    if vectors.size != size or len(vectors.words) != len(vectors.codes):
        raise ValueError("the vectors do not match the config")
    return vectors


@cache
def shipped_vectors() -> VectorTable:
    """The one table that the shipped models share."""
    return VectorTable.load(SHIPPED / VECTORS_FILE)
