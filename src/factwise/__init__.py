"""Entailment and extractive question answering with models that read facts at run time."""

from importlib import import_module
from typing import TYPE_CHECKING

from factwise.errors import FactwiseError

if TYPE_CHECKING:
    from factwise.curation.base import KnowledgeBase
    from factwise.documents import read_documents
    from factwise.pipelines.answerer import Answerer
    from factwise.pipelines.checker import Checker
    from factwise.pipelines.entailer import Entailer
    from factwise.types import Answer, Fact, Report, Verdict

__all__ = [
    "Answer",
    "Answerer",
    "Checker",
    "Entailer",
    "Fact",
    "FactwiseError",
    "KnowledgeBase",
    "Report",
    "Verdict",
    "read_documents",
]

# Imported on first use, as torch takes seconds to load.
_HOMES = {
    "Answer": "types",
    "Answerer": "pipelines.answerer",
    "Checker": "pipelines.checker",
    "Entailer": "pipelines.entailer",
    "Fact": "types",
    "KnowledgeBase": "curation.base",
    "Report": "types",
    "Verdict": "types",
    "read_documents": "documents",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'factwise' has no attribute {name!r}")
        return getattr(import_module(f"factwise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
