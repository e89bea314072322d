"""Which facts bear on two texts, each given as its set of terms."""

import json
import math
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from factwise.knowledge.indexing import findable_part
from factwise.knowledge.wording import SYMMETRIC
from factwise.knowledge.writes import hidden_key
from factwise.text.terms import MAX_TERM_WORDS, contains_term, term_key
from factwise.types import Fact

# Bounds the work for one query, whatever the size of the knowledge base.
MAX_CANDIDATES = 1_000
_TERMS_WORTH_SEEKING = 10
_MENTIONS_PER_SEEK = 3  # Reading this many in a row costs about as much as seeking one.

_MENTIONING = "mentions WHERE term = ?1"
_NEWEST_MENTIONING = f"(SELECT fact FROM {_MENTIONING} ORDER BY fact DESC LIMIT ?2)"
_HOLDING = f"""(SELECT fact FROM {_NEWEST_MENTIONING}
UNION ALL SELECT id FROM facts WHERE subject_term = ?1
UNION ALL SELECT id FROM facts WHERE object_term = ?1 LIMIT ?2)"""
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
    as_mention: int
    facts: int


_Holders = dict[_Term, set[int]]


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
    holders = _holders(db, _look_up(db, first ^ second).values(), with_triples=False)
    linking = _held_by_any(holders, second, _held_by_any(holders, first))
    links = []
    for fact in facts_by_id(db, _by_rarity(linking, holders)):
        own = {term.key for term, ids in holders.items() if fact.id in ids}
        links.append(Link(fact, min(own & first), min(own & second)))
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
    holders = _holders(db, terms.values(), with_triples=True)
    contenders, matches = _contenders(holders, limit)
    linking = _held_by_any(holders, first - second, contenders)
    linking = _held_by_any(holders, second - first, linking)
    linking.update(row[0] for row in _between(db, terms, first, second))
    ranked = (_by_rarity(linking, holders) + _by_rarity(contenders - linking, holders))[:limit]
    at_least = max(len(matches) + len(linking - matches), *map(_distinct_facts, terms.values()))
    return facts_by_id(db, ranked), at_least - len(ranked)


def ids_about(db: sqlite3.Connection, key: str) -> list[int]:
    """All facts filed under a term. "The" before it does not matter, nor does a great length."""
    ids: set[int] = set()
    for term in _look_up(db, {key, findable_part(key, trim_start=True)}).values():
        found = facts_by_id(db, _gathered(db, _HOLDING, term.id, -1))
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


def _holders(db: sqlite3.Connection, terms: Iterable[_Term], *, with_triples: bool) -> _Holders:
    """Each term's facts, rarest term first. Past `MAX_CANDIDATES`, only those already found."""
    holders: dict[_Term, set[int]] = {}
    cut: list[_Term] = []
    room = MAX_CANDIDATES
    for term in sorted(terms, key=lambda term: (term.facts, term.key)):
        if not room:
            holders[term] = set()
        elif with_triples and term.facts > term.as_mention:
            holders[term] = _gathered(db, _HOLDING, term.id, room)
        elif term.as_mention > room:
            holders[term] = _gathered(db, _NEWEST_MENTIONING, term.id, room)
        else:
            holders[term] = _gathered(db, _MENTIONING, term.id)
        if term.facts > room and term.as_mention:
            cut.append(term)
        room = max(0, room - term.facts)
    if cut:
        for term, ids in _mentioning_among(db, cut, set().union(*holders.values())).items():
            holders[term] |= ids
    return holders


def _mentioning_among(db: sqlite3.Connection, terms: list[_Term], facts: set[int]) -> _Holders:
    """Which of `facts` mention each term, by whichever way reads less."""
    if sum(term.as_mention for term in terms) <= _MENTIONS_PER_SEEK * len(facts):
        return {term: _gathered(db, _MENTIONING, term.id) & facts for term in terms}
    by_id = {term.id: term for term in terms}
    found: _Holders = {term: set() for term in terms}
    # The plus makes SQLite go through each fact's terms, rather than seek every pair.
    column = "term" if len(terms) <= _TERMS_WORTH_SEEKING else "+term"
    query = f"SELECT term, fact FROM mentions WHERE {column} {_LISTED} AND fact {_LISTED}"
    for term_id, fact_id in db.execute(query, [_array(by_id), _array(facts)]):
        found[by_id[term_id]].add(fact_id)
    return found


def _gathered(db: sqlite3.Connection, source: str, *arguments: int) -> set[int]:
    # One array, as a row for each fact costs several times as much.
    (array,) = db.execute(f"SELECT json_group_array(fact) FROM {source}", arguments).fetchone()
    return set(json.loads(array))


def _contenders(holders: _Holders, limit: int) -> tuple[set[int], set[int]]:
    """The facts that may be among the best `limit`, and all facts.

    Once rarer terms have brought that many, a fact needs a second term to compete.
    """
    contenders: set[int] = set()
    seen: set[int] = set()
    enough_at = math.inf
    for term, ids in holders.items():
        contenders |= ids if term.facts <= enough_at else ids & seen
        seen |= ids
        if len(seen) >= limit:
            enough_at = min(enough_at, term.facts)
    return contenders, seen


def _held_by_any(holders: _Holders, keys: set[str], among: set[int] | None = None) -> set[int]:
    held = (ids for term, ids in holders.items() if term.key in keys)
    return set().union(*(ids if among is None else ids & among for ids in held))


def _by_rarity(facts: set[int], holders: _Holders) -> list[int]:
    """By the sum of 1 / facts over the terms that each holds, then the newer first."""
    rarity = dict.fromkeys(facts, 0.0)
    for term, ids in holders.items():
        for fact_id in ids & facts:
            rarity[fact_id] += 1 / term.facts
    return sorted(facts, key=lambda fact_id: (rarity[fact_id], fact_id), reverse=True)


def _distinct_facts(term: _Term) -> int:
    # A triple may hold one term on both sides.
    return term.facts - min(term.as_subject, term.as_object)


def _look_up(db: sqlite3.Connection, keys: set[str]) -> dict[int, _Term]:
    rows = db.execute(
        """SELECT terms.id, terms.key, as_subject, as_object, as_mention,
            as_subject + as_object + as_mention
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


def _array(values: Iterable[object]) -> str:
    return json.dumps(list(values))
