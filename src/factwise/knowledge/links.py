"""Background facts that join two texts, each given as its set of terms."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from factwise.knowledge.indexing import any_key, parsed
from factwise.knowledge.lookup import LISTED, array
from factwise.knowledge.wording import SYMMETRIC
from factwise.text.keywords import folded, is_phrasing
from factwise.text.terms import contains_term
from factwise.types import Fact

_MOST_SENTENCES = 100
_BETWEEN = f"""SELECT id, text, source, relation, subject_term, object_term
FROM facts INDEXED BY facts_by_terms WHERE subject_term {LISTED} AND object_term {LISTED}"""
_OF_SUBJECT = """
SELECT other.key, own.as_subject * other.as_object, facts.id, relation, text, source
FROM terms AS own CROSS JOIN facts ON subject_term = own.id
CROSS JOIN terms AS other ON other.id = object_term WHERE own.key = ?"""
# Listing all subjects costs about as much as this many queries.
_WORTH_KEEPING = 100
_MOST_KEPT = 20_000


class Link(NamedTuple):
    """A fact, and the two terms that it joins."""

    fact: Fact
    subject: str
    object: str


class _Term(NamedTuple):
    id: int
    key: str
    as_subject: int
    as_object: int


_Row = tuple[int, int, str, str, str]  # The inverse score, id, relation, text and source.
_Scored = tuple[int, int, str, Link]


def linking_triples(db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
    """Section 4 of the paper: triples with the subject in one text and the object in the other.

    The best comes first. Its score is 1 / (facts with that subject * facts with that object).
    """
    terms = _look_up(db, first | second)
    rows = _between(db, terms.values(), first, second)
    return _best_first(_scored(*row[:4], terms[row[4]], terms[row[5]]) for row in rows)


class KeptTriples:
    """`linking_triples` for a file that never changes. Each subject's triples are read once."""

    def __init__(self) -> None:
        self._subjects: frozenset[str] = frozenset()
        self._by_subject: dict[str, dict[str, list[_Row]]] = {}
        self._queries = 0

    def linking(self, db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
        self._queries += 1
        if self._queries < _WORTH_KEEPING:
            return linking_triples(db, first, second)
        if self._queries == _WORTH_KEEPING:
            query = "SELECT json_group_array(key) FROM terms WHERE as_subject"
            self._subjects = frozenset(json.loads(db.execute(query).fetchone()[0]))
        found: list[_Scored] = []
        for subjects, objects in ((first, second), (second, first)):
            for key in subjects & self._subjects:
                by_object = self._by_subject.get(key) or self._read(db, key)
                for other in by_object.keys() & objects:
                    found += (
                        (score, id_, relation, Link(Fact(id_, text, source), key, other))
                        for score, id_, relation, text, source in by_object[other]
                    )
        return _best_first(found)

    def _read(self, db: sqlite3.Connection, key: str) -> dict[str, list[_Row]]:
        if len(self._by_subject) >= _MOST_KEPT:
            self._by_subject.clear()
        by_object: dict[str, list[_Row]] = {}
        for row in db.execute(_OF_SUBJECT, [key]):
            by_object.setdefault(row[0], []).append(row[1:])
        self._by_subject[key] = by_object
        return by_object


def _scored(
    id_: int, text: str, source: str, relation: str, subject: _Term, object_: _Term
) -> _Scored:
    link = Link(Fact(id_, text, source), subject.key, object_.key)
    return subject.as_subject * object_.as_object, id_, relation, link


def _best_first(scored: Iterable[_Scored]) -> list[Link]:
    distinct: dict[tuple[str, ...], Link] = {}
    for _, _, relation, link in sorted(scored, key=lambda own: own[:2]):
        if contains_term(link.subject, link.object) or contains_term(link.object, link.subject):
            continue
        sides = [link.subject, link.object]
        distinct.setdefault((relation, *(sorted(sides) if relation in SYMMETRIC else sides)), link)
    return list(distinct.values())


def has_sentences(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM facts WHERE subject_term IS NULL").fetchone() is not None


def linking_sentences(db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
    """Facts that are not triples and hold a word of each text, those with rarer words first."""
    one, other = _words(first - second), _words(second - first)
    if not one or not other:
        return []
    rows = db.execute(
        """SELECT id, text, source, keys FROM words CROSS JOIN facts ON id = words.rowid
        WHERE words MATCH ? AND subject_term IS NULL ORDER BY rank, id DESC LIMIT ?""",
        [f"{any_key(one)} AND {any_key(other)}", _MOST_SENTENCES],
    )
    links = []
    for fact_id, text, source, keys in rows:
        sides = [[side[key] for key in parsed(keys).cases if key in side] for side in (one, other)]
        if all(sides):
            links.append(Link(Fact(fact_id, text, source), *map(min, sides)))
    return links


def _words(terms: set[str]) -> dict[str, str]:
    """The terms of one word, by their keys in the word index."""
    return {
        folded(term): term for term in sorted(terms) if " " not in term and not is_phrasing(term)
    }


def _look_up(db: sqlite3.Connection, keys: set[str]) -> dict[int, _Term]:
    rows = db.execute(
        """SELECT terms.id, terms.key, as_subject, as_object
        FROM json_each(?) CROSS JOIN terms ON terms.key = value""",
        [array(keys)],
    )
    return {row[0]: _Term(*row) for row in rows}


def _between(
    db: sqlite3.Connection, terms: Iterable[_Term], first: set[str], second: set[str]
) -> set[tuple[int, str, str, str, int, int]]:
    rows: set[tuple[int, str, str, str, int, int]] = set()
    for subject_side, object_side in ((first, second), (second, first)):
        subjects = [t.id for t in terms if t.as_subject and t.key in subject_side]
        objects = [t.id for t in terms if t.as_object and t.key in object_side]
        if subjects and objects:
            rows.update(db.execute(_BETWEEN, [array(subjects), array(objects)]))
    return rows
