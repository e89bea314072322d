"""The paper's network, with its word vectors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from factwise.artifacts.config import LiteConfig
from factwise.artifacts.vectors import VectorTable
from factwise.artifacts.weights import TrainedWeights
from factwise.pauses import pause
from factwise.runtime.batching import like_sizes
from factwise.runtime.lite.encoding import encode
from factwise.runtime.lite.layout import layout_of
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.runtime.threads import thread_count
from factwise.text.lemmas import lemma
from factwise.text.terms import STOP_WORDS, content_lemmas
from factwise.text.tokens import tokenize, words_of

# Larger batches fall out of the processor's cache.
_BATCH_TOKENS = 2_000


class LiteBase(Model):
    """What is alike in torch and without it."""

    config: LiteConfig
    longest_span = 16

    def __init__(self, config: LiteConfig, vectors: VectorTable | None) -> None:
        self.config, self.vectors = config, vectors

    @property
    def reads_user_facts(self) -> bool:
        return "user" in self.config.network.steps

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        lemmas = set(content_lemmas(words_of(fact))) - STOP_WORDS
        return {
            w for w in (*model_input.first.words, *model_input.second.words) if lemma(w) in lemmas
        }


class LiteGraphModel(LiteBase):
    """In ONNX Runtime, in float. The operators are small, so each thread takes whole batches."""

    def __init__(
        self, config: LiteConfig, vectors: VectorTable | None, weights: TrainedWeights
    ) -> None:
        from factwise.runtime.lite.graph import network_graph
        from factwise.runtime.session import Session

        super().__init__(config, vectors)
        self._threads = thread_count()
        try:
            self._session = Session(network_graph(config.network, weights), threads=1)
            self._run([ModelInput(tokenize("1"), tokenize("2"))])
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime raises no narrower class.
            raise ValueError("the weights do not match the config") from error

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        batches = like_sizes(inputs, _BATCH_TOKENS)
        found: dict[int, Logits] = {}
        pool = ThreadPoolExecutor(self._threads)
        each = pool.map if min(len(batches), self._threads) > 1 else map
        try:
            outputs = each(self._run, ([inputs[index] for index in batch] for batch in batches))
            for batch, logits in zip(batches, outputs, strict=True):
                pause()
                found.update(zip(batch, logits, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        return [found[index] for index in range(len(inputs))]

    def _run(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        batch = encode(inputs, self.vectors)
        logits = self._session(**layout_of(batch, self.config.network))
        if self.config.task == "nli":
            return list(logits)
        return np.split(logits, batch.texts["first"].lengths.cumsum()[:-1])
