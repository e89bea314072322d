"""Entailment and extractive question answering with models that read facts at run time."""

from importlib import import_module
from typing import TYPE_CHECKING

from factwise.errors import FactwiseError

if TYPE_CHECKING:
    from factwise.knowledge.base import KnowledgeBase
    from factwise.knowledge.facts import Fact
    from factwise.tasks.answerer import Answerer
    from factwise.tasks.entailer import Entailer
    from factwise.tasks.results import Answer, Verdict

__all__ = ["Answer", "Answerer", "Entailer", "Fact", "FactwiseError", "KnowledgeBase", "Verdict"]

# Imported on first use, as torch takes seconds to load.
_HOMES = {
    "Answer": "tasks.results",
    "Answerer": "tasks.answerer",
    "Entailer": "tasks.entailer",
    "Fact": "knowledge.facts",
    "KnowledgeBase": "knowledge.base",
    "Verdict": "tasks.results",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'factwise' has no attribute {name!r}")
        return getattr(import_module(f"factwise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
