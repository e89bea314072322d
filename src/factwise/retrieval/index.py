"""The passages of some documents, and which of them bear on a claim or a question."""

import heapq
import threading
import weakref
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from cachetools import LRUCache, cached

from factwise.documents import Documents, ParsedDocument, Progress, parse_text
from factwise.documents.limits import MAX_TOTAL_CHARACTERS
from factwise.errors import FactwiseError, excerpt
from factwise.pauses import pause
from factwise.retrieval.bm25 import Bm25
from factwise.retrieval.passages import Passage, passages_of
from factwise.retrieval.search_terms import search_terms, weighted_terms
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS

Source = str | ParsedDocument
Sources = Source | Sequence[Source] | Mapping[str, Source]

_CACHED_CHARACTERS = 20_000_000
_MOST_CACHED = 256


class _Prepared:
    """The work on one document, which serves every index that holds it."""

    def __init__(self, document: ParsedDocument) -> None:
        self.document, self.passages = document, passages_of(document)
        self._terms: list[tuple[list[str], list[str]]] | None = None

    def terms(self) -> list[tuple[list[str], list[str]]]:
        """Of each passage's body and context. Not `cached_property`, which locks all instances."""
        if self._terms is None:
            of_context, terms = lru_cache(maxsize=1)(search_terms), []
            for passage in self.passages:
                pause()
                terms.append((search_terms(passage.body), of_context(passage.context)))
            self._terms = terms
        return self._terms


class PassageIndex:
    """Make one with `index_of`. Threads may share it."""

    def __init__(
        self, sources: Mapping[str | None, Source], progress: Progress | None = None
    ) -> None:
        self.documents: dict[str | None, ParsedDocument] = {}
        self.passages: list[Passage] = []
        self._prepared: list[_Prepared] = []
        self._built: Bm25 | None = None
        for done, (name, source) in enumerate(sources.items(), start=1):
            prepared = _prepare(source)
            document = prepared.document if isinstance(source, str) else source
            self.documents[name] = document
            self._prepared.append(prepared)
            self.passages += [
                replace(passage, document=name, parsed=document, number=number)
                for number, passage in enumerate(prepared.passages, start=len(self.passages))
            ]
            if progress and len(sources) > 1:
                prepared.terms()
                progress("indexing", done, len(sources))
        self.characters = sum(len(document.text) for document in self.documents.values())

    def search(self, query: str, facts: Sequence[str] = (), top: int = 8) -> list[Passage]:
        """The best passages by BM25, best first. Those with no word in common score 0.

        `facts` that share a word with the query lend it theirs.
        """
        scores = self._bm25.scores(weighted_terms(query, facts, self._bm25))
        best = heapq.nsmallest(top, scores, key=lambda number: (-scores[number], number))
        rest = (number for number in range(len(self.passages)) if number not in scores)
        return [
            replace(self.passages[number], score=scores.get(number, 0.0))
            for number in [*best, *islice(rest, top - len(best))]
        ]

    def neighbours(self, passage: Passage, before: int = 1, after: int = 1) -> list[Passage]:
        """The passage among those next to it in its document, in order."""
        near = self.passages[max(0, passage.number - before) : passage.number + after + 1]
        return [
            passage if other.number == passage.number else other
            for other in near
            if other.document == passage.document
        ]

    @property
    def _bm25(self) -> Bm25:
        """Built at the first search, as a short text is read whole and never searched."""
        if self._built is None:
            self._built = Bm25(terms for prepared in self._prepared for terms in prepared.terms())
        return self._built


def index_of(sources: Sources | PassageIndex, *, progress: Progress | None = None) -> PassageIndex:
    """The index of a text, a list of texts, a mapping from name to text, or `Documents`.

    A lone text has the name `None`, and those of a list "0", "1" and so on. Asking again for the
    same sources costs a look-up.
    """
    if isinstance(sources, PassageIndex):
        return sources
    if isinstance(sources, Documents):
        if (index := _OF_DOCUMENTS.get(id(sources))) is None:
            _OF_DOCUMENTS[id(sources)] = index = _index(dict(_named(sources)), progress)
            weakref.finalize(sources, _OF_DOCUMENTS.pop, id(sources), None)
        return index
    return _index(dict(_named(sources)), progress)


def _named(sources: object) -> Iterator[tuple[str | None, Source]]:
    named: list[tuple[str | None, object]]
    if isinstance(sources, Source):
        named = [(None, sources)]
    elif isinstance(sources, Mapping):
        named = [(str(name), source) for name, source in sources.items()]
    elif isinstance(sources, list | tuple):
        named = [(str(number), source) for number, source in enumerate(sources)]
    else:
        raise FactwiseError(
            "the sources must be a text, a list of texts, a mapping from name to text or what"
            f" read_documents returns, not {excerpt(sources)}"
        )
    size = 0
    for name, source in named:
        which = "the source" if name is None else f"the source {excerpt(name)}"
        if not isinstance(source, Source):
            raise FactwiseError(f"{which} must be text, not {excerpt(source)}")
        if (length := len(str(source))) > MAX_DOCUMENT_CHARACTERS:
            limit = f"the limit is {MAX_DOCUMENT_CHARACTERS:,}"
            raise FactwiseError(f"{which} has {length:,} characters and {limit}; split it")
        if (size := size + length) > MAX_TOTAL_CHARACTERS:
            raise FactwiseError(f"the sources pass {MAX_TOTAL_CHARACTERS:,} characters; give fewer")
        yield name, source


def _content_key(source: Source) -> Hashable:
    """A string keeps its hash, and equals itself at a glance, so no text is read twice for this."""
    if isinstance(source, str):
        return source
    return (source.digest, source.path) if source.digest else source


def _weight(characters: int) -> int:
    return min(_CACHED_CHARACTERS, max(characters, _CACHED_CHARACTERS // _MOST_CACHED))


@cached(
    LRUCache(_CACHED_CHARACTERS, lambda own: min(_CACHED_CHARACTERS, 500 + len(own.document.text))),
    key=_content_key,
    lock=threading.Lock(),
)
def _prepare(source: Source) -> _Prepared:
    return _Prepared(parse_text(source) if isinstance(source, str) else source)


@cached(
    LRUCache(_CACHED_CHARACTERS, lambda index: _weight(index.characters)),
    key=lambda sources, _: tuple((name, _content_key(own)) for name, own in sources.items()),
    lock=threading.Lock(),
)
def _index(sources: dict[str | None, Source], progress: Progress | None) -> PassageIndex:
    return PassageIndex(sources, progress)


# What `read_documents` returned keeps its index for as long as it lives, whatever its size.
_OF_DOCUMENTS: dict[int, PassageIndex] = {}
