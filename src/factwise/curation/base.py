"""The public `KnowledgeBase`: the store, with the two abilities that need the layers above it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from factwise.curation.results import Review, Suggestions
from factwise.files.places import PathArgument
from factwise.knowledge import base as store

if TYPE_CHECKING:
    from factwise.documents import ParsedDocument
    from factwise.pipelines.entailer import Entailer


class KnowledgeBase(store.KnowledgeBase):
    __doc__ = store.KnowledgeBase.__doc__

    def suggest(
        self,
        *sources: "PathArgument | Iterable[PathArgument] | Mapping[str, str | ParsedDocument]",
        out: PathArgument | None = None,
    ) -> Suggestions:
        """Propose facts that documents state of their terms. Nothing is stored.

        Args:
            sources: Files and folders, what `read_documents` returns, or texts by name.
            out: A `.csv` file to write them to, which `import_file` reads.
        """
        from factwise.curation.suggesting.table import write_table
        from factwise.curation.suggestions import documents_of, suggest

        suggestions = suggest(self, documents_of(sources))
        if out is not None:
            write_table(suggestions.facts, Path(out))
        return suggestions

    def review(
        self,
        *,
        model: "PathArgument | Entailer | None" = None,
        max_pairs: int | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Review:
        """List facts that contradict or repeat each other, and terms with several senses.

        Args:
            model: The entailment model that judges: loaded, by name or as a folder.
            max_pairs: How many pairs it reads at most. Left out, 500 and a tenth of the facts.
            progress: Called now and then with the number of pairs read, and of all.
        """
        from factwise.curation.judge import Judge
        from factwise.curation.review import review
        from factwise.pipelines.entailer import Entailer

        def load() -> Entailer:
            return model if isinstance(model, Entailer) else Entailer.load(model, background=None)

        return review(self, Judge(load), max_pairs=max_pairs, progress=progress)
