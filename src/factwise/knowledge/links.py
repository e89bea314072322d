"""Background facts that join two texts, each given as its set of terms."""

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


def linking_triples(db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
    """Section 4 of the paper: triples with the subject in one text and the object in the other.

    The best comes first. Its score is 1 / (facts with that subject * facts with that object).
    """
    terms = _look_up(db, first | second)
    ranked = []
    for fact_id, text, source, relation, subject_id, object_id in _between(
        db, terms.values(), first, second
    ):
        subject, object_ = terms[subject_id], terms[object_id]
        if not contains_term(subject.key, object_.key) and not contains_term(
            object_.key, subject.key
        ):
            link = Link(Fact(fact_id, text, source), subject.key, object_.key)
            ranked.append((subject.as_subject * object_.as_object, fact_id, relation, link))
    distinct: dict[tuple[str, ...], Link] = {}
    for _, _, relation, link in sorted(ranked):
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
