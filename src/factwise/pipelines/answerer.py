"""`Answerer`: the spans of a paragraph, or of many documents, that answer a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from factwise.errors import FactwiseError, excerpt
from factwise.pipelines.answering.pipeline import AnswerPipeline, Search
from factwise.pipelines.inputs import checked_facts, checked_question, checked_rows
from factwise.pipelines.predictor import Predictor
from factwise.retrieval.index import PassageIndex, Sources, index_of
from factwise.text.checks import checked_query
from factwise.types import Answer, Question


class Answerer(Predictor[Question | Search, Answer]):
    """Answers questions with spans of the user's text. Make one with `Answerer.load`."""

    _task = "qa"
    _pipeline_class = AnswerPipeline

    def predict(
        self, question: str, context: str, *, facts: Sequence[str] = (), explain: bool = False
    ) -> Answer:
        """The best answer. `facts` are read for this call alone; `explain` sets their effects."""
        return next(
            self._pipeline.run([checked_question(question, context, facts)], explain=explain)
        )[0]

    def predict_many(
        self, rows: Iterable[Mapping[str, Any] | Sequence[Any]], *, explain: bool = False
    ) -> Iterator[Answer]:
        """Answer rows lazily, in batches and in order.

        A row is a mapping with `question`, `context` and optionally `facts`, or a tuple of them.
        """
        questions = checked_rows(rows, ("question", "context"), checked_question)
        return (answers[0] for answers in self._pipeline.run(questions, explain=explain))

    def rank(
        self,
        question: str,
        documents: Sources,
        *,
        top: int = 5,
        facts: Sequence[str] = (),
        explain: bool = False,
    ) -> list[Answer]:
        """Up to `top` answers that do not overlap, best first. See whether the first is `found`.

        `documents` is a text, a list of texts, a mapping from name to text, or what
        `read_documents` returns.
        """
        search = search_of(question, documents, facts, top)
        if not search.index.documents:
            return []
        return next(self._pipeline.run([search], explain=explain, top=top))


def search_of(
    question: object, sources: Sources | PassageIndex, facts: object = None, top: object = 1
) -> Search:
    """What a caller passed, checked and indexed."""
    if not isinstance(top, int) or top < 1:
        raise FactwiseError(f"top must be a whole number of at least 1, not {excerpt(top)}")
    asked, given = checked_query(question, "question"), checked_facts(facts)
    return Search(asked, index_of(sources), given, top)
