"""Which facts bear on two texts, each given as its set of terms."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from factwise.knowledge.facts import Fact
from factwise.knowledge.indexing import findable_part, sentence_terms
from factwise.knowledge.wording import SYMMETRIC
from factwise.knowledge.writes import hidden_key
from factwise.text.terms import MAX_TERM_WORDS, contains_term, term_key

# Bounds the work for one query, whatever the size of the knowledge base.
MAX_CANDIDATES = 400

_SENTENCES_WITH_TERM = "SELECT fact FROM mentions WHERE term = ?1 ORDER BY fact DESC"
_FACTS_WITH_TERM = f"""
SELECT fact FROM ({_SENTENCES_WITH_TERM} LIMIT ?2)
UNION ALL SELECT id FROM facts WHERE subject_term = ?1
UNION ALL SELECT id FROM facts WHERE object_term = ?1
"""
_LISTED = "IN (SELECT value FROM json_each(?))"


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
    facts: int


def linking_triples(db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
    """Section 4 of the paper: triples with the subject in one text and the object in the other.

    The best comes first. Its score is 1 / (facts with that subject * facts with that object).
    """
    terms = _look_up(db, first | second)
    ranked = []
    for fact_id, text, source, relation, subject_id, object_id in _between(
        db, terms, first, second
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


def linking_sentences(db: sqlite3.Connection, first: set[str], second: set[str]) -> list[Link]:
    """Facts that are not triples and hold a term of each text, those with rarer terms first."""
    if not db.execute("SELECT 1 FROM facts WHERE subject_term IS NULL").fetchone():
        return []
    terms = _look_up(db, first ^ second)
    rarity = _candidates(db, terms, _SENTENCES_WITH_TERM)
    linking = _linking_sentences(db, rarity, terms, first, second)
    links = []
    for fact in facts_by_id(db, sorted(linking, key=lambda i: (rarity[i], i), reverse=True)):
        own = sentence_terms(fact.text) & (first ^ second)
        links.append(Link(fact, min(own & first, default=""), min(own & second, default="")))
    return links


def facts_about(
    db: sqlite3.Connection, first: set[str], second: set[str], limit: int
) -> tuple[list[Fact], int]:
    """The best facts with a term in either text, and the number of further matches.

    Facts that link the texts come first, then those with the rarer terms, then the newer. Past
    `MAX_CANDIDATES` matches only the rarest terms are followed, and the number is a lower bound.
    """
    terms = _look_up(db, first | second)
    if not terms:
        return [], 0
    rarity = _candidates(db, terms, _FACTS_WITH_TERM)
    linking = {row[0] for row in _between(db, terms, first, second)}
    linking |= _linking_sentences(db, rarity, terms, first, second)
    matches = linking.union(rarity)
    ranked = sorted(matches, key=lambda i: (i in linking, rarity[i], i), reverse=True)[:limit]
    at_least = max(len(matches), *(_distinct_facts(term) for term in terms.values()))
    return facts_by_id(db, ranked), at_least - len(ranked)


def ids_about(db: sqlite3.Connection, key: str) -> list[int]:
    """All facts filed under a term. "The" before it does not matter, nor does a great length."""
    ids: set[int] = set()
    for term in _look_up(db, {key, findable_part(key, trim_start=True)}).values():
        found = facts_by_id(db, [row[0] for row in db.execute(_FACTS_WITH_TERM, [term.id, -1])])
        is_cut = term.key != key and len(key.split()) > MAX_TERM_WORDS
        ids.update(f.id or 0 for f in found if not is_cut or contains_term(term_key(f.text), key))
    return sorted(ids)


def hidden_among(db: sqlite3.Connection, facts: Collection[Fact]) -> set[Fact]:
    if not facts or not db.execute("SELECT 1 FROM hidden").fetchone():
        return set()
    keys = {fact: hidden_key(fact.text) for fact in facts}
    rows = db.execute(f"SELECT text FROM hidden WHERE text {_LISTED}", [_array(keys.values())])
    hidden = {row[0] for row in rows}
    return {fact for fact, key in keys.items() if key in hidden}


def facts_by_id(db: sqlite3.Connection, ids: Collection[int]) -> list[Fact]:
    """The facts that exist, in the order of `ids`."""
    rows = db.execute(f"SELECT id, text, source FROM facts WHERE id {_LISTED}", [_array(ids)])
    found = {row[0]: Fact(*row) for row in rows}
    return [found[fact_id] for fact_id in ids if fact_id in found]


def _candidates(db: sqlite3.Connection, terms: dict[int, _Term], query: str) -> dict[int, float]:
    """Facts under the rarest terms, each with the sum of 1 / facts over those that it holds."""
    rarity: dict[int, float] = defaultdict(float)
    budget = MAX_CANDIDATES
    for term in sorted(terms.values(), key=lambda term: (term.facts, term.key)):
        for (fact_id,) in db.execute(f"{query} LIMIT ?2", [term.id, budget]):
            rarity[fact_id] += 1 / term.facts
        budget -= term.facts
        if budget <= 0:
            break
    return rarity


def _distinct_facts(term: _Term) -> int:
    # A triple may hold one term on both sides.
    return term.facts - min(term.as_subject, term.as_object)


def _look_up(db: sqlite3.Connection, keys: set[str]) -> dict[int, _Term]:
    rows = db.execute(
        """SELECT terms.id, terms.key, as_subject, as_object, as_subject + as_object + as_mention
        FROM json_each(?) CROSS JOIN terms ON terms.key = value""",
        [_array(keys)],
    )
    return {row[0]: _Term(*row) for row in rows if row[-1]}


def _between(
    db: sqlite3.Connection, terms: dict[int, _Term], first: set[str], second: set[str]
) -> set[tuple[int, str, str, str, int, int]]:
    rows: set[tuple[int, str, str, str, int, int]] = set()
    for subject_side, object_side in ((first, second), (second, first)):
        subjects = [t.id for t in terms.values() if t.as_subject and t.key in subject_side]
        objects = [t.id for t in terms.values() if t.as_object and t.key in object_side]
        if subjects and objects:
            query = f"""SELECT id, text, source, relation, subject_term, object_term
                FROM facts INDEXED BY facts_by_terms
                WHERE subject_term {_LISTED} AND object_term {_LISTED}"""
            rows.update(db.execute(query, [_array(subjects), _array(objects)]))
    return rows


def _linking_sentences(
    db: sqlite3.Connection,
    candidates: Iterable[int],
    terms: dict[int, _Term],
    first: set[str],
    second: set[str],
) -> set[int]:
    """Sentences with a term of each text that the other text lacks."""
    linking = set(candidates)
    for own in (first - second, second - first):
        side = [term.id for term in terms.values() if term.key in own]
        query = f"""SELECT fact FROM mentions INDEXED BY mentions_by_fact
            WHERE fact {_LISTED} AND +term {_LISTED}"""
        linking = {row[0] for row in db.execute(query, [_array(linking), _array(side)])}
    return linking


def _array(values: Iterable[object]) -> str:
    return json.dumps(list(values))
