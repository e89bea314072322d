"""A stored fact, taken apart for comparison."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

from factwise.curation.reviewing.clauses import Clause, clause_of, is_verb, verb_of
from factwise.curation.spelling import is_acronym, spelling_cost
from factwise.knowledge.records import Triple
from factwise.knowledge.wording import RELATION_WORDS
from factwise.pauses import pause
from factwise.retrieval.commonness import is_everyday
from factwise.text.keywords import Case, Keyword, is_phrasing, keywords
from factwise.text.numerals import NUMERAL
from factwise.text.terms import STOP_WORDS
from factwise.types import Fact

_MOST_TERM_WORDS = 8
# What stands before a colon more often than this is a label, as "Note" is, and no term.
_MOST_SENSES = 12
_LABEL = regex.compile(r"(?i)note|nb|todo|fyi|tip|warning|important|reminder|update|rule|policy")
_DEFINITION = regex.compile(
    r"""(?:[Tt]he[ ]term[ ])?["“]?(?P<term>[^:"“”]{1,100}?)["”]?
    (?::[ ]|[ ]=[ ]|[ ][-–—]+[ ]
        |[ ](?:means|stands[ ]for|refers[ ]to|is[ ](?:short[ ]for|defined[ ]as))[ ])
    (?P<meaning>.+)""",
    regex.VERBOSE | regex.DOTALL,
)
_OF_A_CLAUSE = regex.compile(r"\b(?:is|are|was|were|has|have|does|do|not|never|must|can)\b")
_NUMERAL = regex.compile(rf"{NUMERAL}|once|twice", regex.VERBOSE)
_OF_A_DENIAL = ("never", "cannot", "longer", "without")
_DENIAL = regex.compile(
    r"(?i)\b(?:not|no|never|none|nobody|nothing|neither|cannot|without|lacks?|false|untrue)\b|n['’]t\b"
)


Definition = tuple[str, str]


@dataclass(slots=True, eq=False)
class Statement:
    """`subject`, `rest` and `names` hold keys. `verb` tells one sort of statement from another.

    `link` is set for a triple with one of ConceptNet's relations, whose logic is known.
    `definition` is the term and the meaning, if the fact has the form of a glossary's entry.
    It `is_expansion` if the term is an acronym, and the meaning spells it out.
    """

    fact: Fact
    subject: frozenset[str]
    rest: frozenset[str]
    keys: frozenset[str]
    names: frozenset[str]
    verb: str
    is_denial: bool
    link: Triple | None
    definition: Definition | None
    is_expansion: bool


def statements_of(facts: Mapping[Fact, Triple | None]) -> list[Statement]:
    entries = {
        fact: entry
        for fact, triple in facts.items()
        if not triple and (entry := _DEFINITION.fullmatch(fact.text)) and _is_term(entry["term"])
    }
    uses = Counter(entry["term"].casefold() for entry in entries.values())
    statements = []
    for fact, triple in facts.items():
        pause()
        entry = entries.get(fact)
        if triple:
            parts = _of_triple(triple)
        elif not entry:
            parts = clause_of(fact.text), None
        elif _LABEL.fullmatch(term := entry["term"]) or uses[term.casefold()] > _MOST_SENSES:
            parts = _labelled(term, entry["meaning"]), None
        else:
            parts = _of_entry(term, entry["meaning"])
        link = triple if triple and triple.relation in RELATION_WORDS else None
        statements.append(_statement(fact, *parts, link))
    return statements


def _of_triple(triple: Triple) -> tuple[Clause, Definition | None]:
    subject, relation, object_ = triple
    rest = object_ if relation in RELATION_WORDS else f"{relation} {object_}"
    defines = relation in ("Synonym", "DefinedAs")
    return Clause(subject, rest, relation), (subject, object_) if defines else None


def _of_entry(term: str, meaning: str) -> tuple[Clause, Definition | None]:
    return Clause(term, meaning, verb_of(meaning)), None if _is_remark(term, meaning) else (
        term,
        meaning,
    )


def _labelled(label: str, text: str) -> Clause:
    """The label may be a thing with many notes, so it stays a part of the subject."""
    clause = clause_of(text)
    is_idle = _LABEL.fullmatch(label)
    return clause if is_idle else clause._replace(subject=f"{label}: {clause.subject}")


def _statement(
    fact: Fact, clause: Clause, definition: Definition | None, link: Triple | None
) -> Statement:
    first, second = _topics(clause.subject), _topics(clause.rest)
    first = first or second[:2]  # "We" and "there" name no topic.
    subject = frozenset(word.key for word in first)
    rest = frozenset(word.key for word in second)
    names = frozenset(word.key for word in first + second if _is_name(word))
    is_denial = bool(_DENIAL.search(fact.text))
    spells = bool(
        definition and is_acronym(definition[0]) and spelling_cost(*definition) is not None
    )
    return Statement(
        fact, subject, rest, subject | rest, names, clause.verb, is_denial, link, definition, spells
    )


@lru_cache(maxsize=1 << 15)
def is_number(key: str) -> bool:
    return not key[0].isalpha() or bool(_NUMERAL.fullmatch(key))


def _topics(text: str) -> list[Keyword]:
    words = [word for word in keywords(text) if word.form not in _OF_A_DENIAL]
    return [word for word in words if not is_phrasing(word.key)] or words


def _is_name(word: Keyword) -> bool:
    if word.case is Case.OPENING:
        return not is_everyday(word.form)
    return word.case is not Case.LOWER or any(map(str.isdigit, word.key))


def _is_term(text: str) -> bool:
    return text.count(" ") < _MOST_TERM_WORDS and not _OF_A_CLAUSE.search(text)


def _is_remark(term: str, meaning: str) -> bool:
    """Of "Hermes: owned by Ana" and "Hermes: port 80", neither says what Hermes is."""
    if term.lower() in meaning[: len(term) + len("The ")].lower():
        return False
    first, second, *_ = words = [*meaning.lower().split(), "", ""]
    if len(words) <= 5 and any(map(str.isdigit, meaning)):
        return True
    if _OF_A_CLAUSE.search(" ".join(words[:4])) and {"that", "which", "who"}.isdisjoint(words[:4]):
        return True
    is_inflected = first.endswith(("ed", "en", "s")) and is_verb(first)
    return is_inflected and second in STOP_WORDS and second not in ("of", "that", "and", "or")
