"""A claim with its evidence and facts, cut to what a model can read at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from factwise.artifacts.config import EvidenceConfig
from factwise.pipelines.checking.evidence import Gathered, gather
from factwise.pipelines.pipeline import Window, fitting, readable
from factwise.pipelines.reranker import Reranker, default_reranker
from factwise.retrieval.finder import FactFinder
from factwise.retrieval.index import PassageIndex
from factwise.runtime.model import Model
from factwise.text.tokens import Tokens, has_token, tokenize


@dataclass(frozen=True, slots=True)
class EvidenceReader:
    model: Model
    finder: FactFinder

    def read(
        self, index: PassageIndex, claim: str, context: str, given: Sequence[str]
    ) -> tuple[Gathered, Window] | None:
        """`None` if the sources have no words."""
        second = tokenize(claim)
        facts = [fact.text for fact in self.finder.about(second, given)]
        gathered = gather(index, claim, context, facts, self._reranker())
        while len(gathered.excerpts) > 1 and not self.model.fits(tokenize(gathered.text), second):
            gathered = replace(gathered, excerpts=gathered.excerpts[:-1])
        if not has_token(gathered.text):
            return None
        first = self._nearest_piece(tokenize(gathered.text), second)
        found = readable(self.model, first, second, self.finder.find(first, second, given))
        return gathered, Window(first, second, found, range(len(first)), thorough=True)

    def _reranker(self) -> Reranker | None:
        """The smaller models are chosen for their speed, or to do without downloads."""
        return default_reranker() if isinstance(self.model.config, EvidenceConfig) else None

    def _nearest_piece(self, first: Tokens, second: Tokens) -> Tokens:
        """Even one sentence can be too much, as with a long key or a wide row."""
        parts = fitting(self.model, first, second, range(len(first)))
        pieces = (first.stretch(part.start, part.stop) for part, _ in parts)
        return max(pieces, key=lambda piece: len(set(piece.words) & set(second.words)))
