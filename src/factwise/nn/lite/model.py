"""The paper's network, with its word vectors."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from factwise.artifacts.config import LiteConfig
from factwise.artifacts.vectors import VECTORS_FILE, VectorTable
from factwise.nn.lite.encoding import encode
from factwise.nn.model import TorchModel
from factwise.nn.network import Network
from factwise.nn.spans import MAX_SPAN_TOKENS
from factwise.runtime.model import ModelInput
from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS, content_lemmas
from factwise.text.tokens import words_of


class LiteModel(TorchModel):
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

    def logits(self, inputs: Sequence[ModelInput]) -> Tensor:
        logits: Tensor = self.network(encode(inputs, self.vectors, self.device))
        return logits

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        lemmas = set(content_lemmas(words_of(fact))) - STOP_WORDS
        return {
            w for w in (*model_input.first.words, *model_input.second.words) if lemma(w) in lemmas
        }

    def save_extras(self, folder: Path) -> None:
        if self.vectors:
            self.vectors.save(folder / VECTORS_FILE)
