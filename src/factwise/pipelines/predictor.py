"""What the public classes share: each is loaded by name, and hides its pipeline."""

from typing import ClassVar, Generic, Self

from factwise.files.places import PathArgument
from factwise.pipelines.loading import load
from factwise.pipelines.pipeline import Pipeline, Query, Result
from factwise.retrieval.finder import FactFinder, KnowledgeArgument, open_background, open_knowledge
from factwise.runtime.model import Model
from factwise.types import Task

MODELS_OWN_BACKGROUND = "default"


class Predictor(Generic[Query, Result]):
    _task: ClassVar[Task]
    _pipeline_class: type[Pipeline[Query, Result]]

    def __init__(self, model: Model, finder: FactFinder) -> None:
        self._pipeline: Pipeline[Query, Result] = self._pipeline_class(model, finder)

    @classmethod
    def load(
        cls,
        model: PathArgument | None = None,
        *,
        kb: KnowledgeArgument = None,
        background: KnowledgeArgument = MODELS_OWN_BACKGROUND,
        device: str | None = None,
        exact: bool = False,
    ) -> Self:
        """Load a model.

        Args:
            model: A shipped model's name, or a model folder. Left out, the task's default.
            kb: The user's facts, which the model obeys.
            background: General knowledge, which the model weighs: a knowledge base, "wordnet",
                or "none" or `None` for none. Left out, the one that the model's config names.
            device: A torch device. Left out, a GPU if there is one.
            exact: Whether to compute without quantisation.
        """
        knowledge = open_knowledge(kb)
        loaded = load(cls._task if model is None else model, cls._task, device=device, exact=exact)
        own = background == MODELS_OWN_BACKGROUND
        general = open_background(loaded.config.background if own else background)
        return cls(loaded, FactFinder(knowledge, general, loaded.config.background_facts))


def pipeline_of(predictor: Predictor[Query, Result]) -> Pipeline[Query, Result]:
    """For the rest of the package; users never see the pipeline."""
    return predictor._pipeline  # noqa: SLF001
