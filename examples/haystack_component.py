"""A Haystack component that routes a reply by whether its documents support it.

Run it with: pip install haystack-ai; python examples/haystack_component.py
"""

import os
from pathlib import Path
from typing import Any

os.environ.setdefault("HAYSTACK_TELEMETRY_ENABLED", "False")  # Haystack reads this as it loads.

from haystack import Document, Pipeline, component
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore

from factwise import Checker, Report


@component
class SupportChecker:
    """Sends `reply` on as `supported` or as `unsupported`. Evidence names a document by its id."""

    def __init__(self, model: str | None = None, kb: str | None = None) -> None:
        self.model, self.kb = model, kb
        self._checker: Checker | None = None

    def warm_up(self) -> None:
        self._checker = self._checker or Checker.load(self.model, kb=self.kb)

    @component.output_types(supported=str, unsupported=str, report=Report)
    def run(self, reply: str, documents: list[Document], question: str = "") -> dict[str, Any]:
        self.warm_up()
        sources = {document.id: document.content for document in documents if document.content}
        if not sources:
            return {"unsupported": reply}
        report = self._checker.check(reply, sources, question=question)
        return {"supported" if report.supported else "unsupported": reply, "report": report}


if __name__ == "__main__":
    sections = Path(__file__).with_name("policy.md").read_text().split("\n## ")
    store = InMemoryDocumentStore()
    store.write_documents([Document(content=f"## {section}") for section in sections[1:]])

    pipeline = Pipeline()
    pipeline.add_component("retriever", InMemoryBM25Retriever(store, top_k=2))
    pipeline.add_component("checker", SupportChecker())
    pipeline.connect("retriever.documents", "checker.documents")

    # In your pipeline, a generator's output is connected to `checker.reply`.
    question = "What does the damage waiver cost?"
    for reply in ("The waiver is $6 a day.", "The waiver is $9 a day."):
        inputs = {
            "retriever": {"query": question},
            "checker": {"reply": reply, "question": question},
        }
        outputs = pipeline.run(inputs)["checker"]
        print("supported:" if "supported" in outputs else "unsupported:", reply)
