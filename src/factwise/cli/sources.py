"""Files and folders that a command names, read and indexed with progress."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from factwise.cli.output import progress, warn

if TYPE_CHECKING:
    from factwise.documents import Documents


def read_sources(paths: Sequence[Path]) -> "Documents":
    """They keep their index. What could not be read in a folder is reported."""
    from factwise.documents import read_documents
    from factwise.retrieval.index import index_of

    with progress("files") as advance:
        documents = read_documents(*paths, progress=lambda _, done, total: advance(done, total))
    for problem in documents.problems:
        warn(problem)
    with progress("files indexed") as advance:
        index_of(documents, progress=lambda _, done, total: advance(done, total))
    return documents
