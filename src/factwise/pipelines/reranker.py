"""A small cross-encoder that orders the passages which BM25 found."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

from factwise.retrieval.passages import Passage
from factwise.runtime.transformer import Transformer
from factwise.text.tokens import has_token, tokenize

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"

# Of the input, the query keeps at most this share. The rest is the passage's.
_QUERY_SHARE = 0.25


class Reranker:
    """The model loads when it is first needed."""

    def __init__(self, name: str = NAME, revision: str = REVISION) -> None:
        self._name, self._revision = name, revision

    def rerank(self, query: str, passages: Sequence[Passage]) -> list[Passage]:
        """Best first, each with its new `score`."""
        scores = self.scores(query, [passage.text for passage in passages])
        scored = (replace(own, score=score) for own, score in zip(passages, scores, strict=True))
        return sorted(scored, key=lambda passage: -passage.score)

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Logits: about -11 for a text on another subject, and over 0 for one on the query's."""
        if not texts:
            return []
        subwords = self._transformer.subwords
        first = self._ids(query)[: int(subwords.room * _QUERY_SHARE)]
        room = subwords.room - len(first)
        inputs = [subwords.join(first, self._ids(text)[:room]) for text in texts]
        return [float(logits[0]) for logits in self._transformer(inputs)]

    def _ids(self, text: str) -> list[int]:
        return self._transformer.subwords.of(tokenize(text)).ids if has_token(text) else []

    @cached_property
    def _transformer(self) -> Transformer:
        from factwise.runtime.graphs import open_transformer

        return open_transformer(self._name, self._revision, "score")


@cache
def default_reranker() -> Reranker:
    """One for the process, which all pipelines share."""
    return Reranker()
