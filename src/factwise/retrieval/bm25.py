"""BM25 over lists of terms, by SQLite's FTS5 in memory."""

import sqlite3
import threading
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from factwise.pauses import pause

# A search reads the rarest terms first and stops after so many of their texts. The commonest add
# little to a score, and this keeps its time apart from the size of the collection.
_MOST_POSTINGS = 4_000
_CONTEXT_WEIGHT = 0.7


class Bm25:
    """Each text is the terms of its body and those of its context."""

    def __init__(self, texts: Iterable[tuple[Sequence[str], Sequence[str]]]) -> None:
        # FTS5 sees numbers in place of terms, so nothing that users wrote is parsed as a query.
        self._codes: dict[str, str] = defaultdict(map(str, count()).__next__)
        self._frequencies: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._store = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._store.close)
        self._store.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(body, context, content='', tokenize='ascii')"
        )
        with self._store:
            self._store.executemany(
                "INSERT INTO texts(rowid, body, context) VALUES (?, ?, ?)",
                (self._row(number, *text) for number, text in enumerate(texts)),
            )

    def __contains__(self, term: object) -> bool:
        return term in self._frequencies

    def scores(self, weights: Mapping[str, float]) -> dict[int, float]:
        """By the text's number, for the texts that hold any of the terms."""
        scores: dict[int, float] = defaultdict(float)
        terms = sorted(filter(self.__contains__, weights), key=self._frequencies.__getitem__)
        read = 0
        with self._lock:
            for place, term in enumerate(terms):
                read += self._frequencies[term]
                if read > _MOST_POSTINGS and place > 1:
                    break
                for number, score in self._store.execute(
                    "SELECT rowid, bm25(texts, 1.0, ?) FROM texts WHERE texts MATCH ?",
                    (_CONTEXT_WEIGHT, self._codes[term]),
                ):
                    scores[number] -= weights[term] * score  # FTS5 negates its scores.
        return scores

    def _row(
        self, number: int, body: Sequence[str], context: Sequence[str]
    ) -> tuple[int, str, str]:
        pause()
        self._frequencies.update({*body, *context})
        code = self._codes.__getitem__
        return number, " ".join(map(code, body)), " ".join(map(code, context))
