"""A stored fact, taken apart for comparison."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from factwise.curation.reviewing.clauses import Clause, clause_of, is_verb, verb_of
from factwise.knowledge.records import Triple
from factwise.knowledge.wording import RELATION_WORDS
from factwise.retrieval.commonness import is_everyday
from factwise.text.keywords import Case, Keyword, is_phrasing, keywords
from factwise.text.numerals import NUMERAL
from factwise.text.terms import STOP_WORDS
from factwise.types import Fact

_MOST_TERM_WORDS = 8
_DEFINITION = regex.compile(
    r"""(?:[Tt]he[ ]term[ ])?["“]?(?P<term>[^:"“”]{1,100}?)["”]?
    (?::[ ]|[ ]=[ ]|[ ][-–—]+[ ]
        |[ ](?:means|stands[ ]for|refers[ ]to|is[ ](?:short[ ]for|defined[ ]as))[ ])
    (?P<meaning>.+)""",
    regex.VERBOSE | regex.DOTALL,
)
_OF_A_CLAUSE = regex.compile(r"\b(?:is|are|was|were|has|have|does|do|not|never|must|can)\b")
_NUMERAL = regex.compile(rf"{NUMERAL}|once|twice", regex.VERBOSE)
_DENIAL = regex.compile(
    r"(?i)\b(?:not|no|never|none|nobody|nothing|neither|cannot|without|lacks?|false|untrue)\b|n['’]t\b"
)


@dataclass(slots=True, eq=False)
class Statement:
    """`subject`, `rest` and `names` hold keys. `verb` tells one sort of statement from another.

    `link` is set for a triple with one of ConceptNet's relations, whose logic is known.
    `definition` is the term and the meaning, if the fact has the form of a glossary's entry.
    """

    fact: Fact
    subject: frozenset[str]
    rest: frozenset[str]
    keys: frozenset[str]
    names: frozenset[str]
    verb: str
    is_denial: bool
    link: Triple | None
    definition: tuple[str, str] | None


def statement_of(fact: Fact, triple: Triple | None) -> Statement:
    link = triple if triple and triple.relation in RELATION_WORDS else None
    definition = None
    if link:
        clause = Clause(link.subject, link.object, link.relation)
        if link.relation in ("Synonym", "DefinedAs"):
            definition = link.subject, link.object
    elif triple:
        clause = Clause(triple.subject, f"{triple.relation} {triple.object}", triple.relation)
    elif (match := _DEFINITION.fullmatch(fact.text)) and _is_term(match["term"]):
        clause = Clause(match["term"], match["meaning"], verb_of(match["meaning"]))
        definition = None if _is_remark(match["meaning"]) else (match["term"], match["meaning"])
    else:
        clause = clause_of(fact.text)
    first, second = _topics(clause.subject), _topics(clause.rest)
    subject = frozenset(word.key for word in first)
    rest = frozenset(word.key for word in second)
    names = frozenset(word.key for word in first + second if _is_name(word))
    is_denial = bool(_DENIAL.search(fact.text))
    return Statement(
        fact, subject, rest, subject | rest, names, clause.verb, is_denial, link, definition
    )


@lru_cache(maxsize=1 << 15)
def is_number(key: str) -> bool:
    return not key[0].isalpha() or bool(_NUMERAL.fullmatch(key))


def _topics(text: str) -> list[Keyword]:
    words = [word for word in keywords(text) if word.form not in ("never", "cannot")]
    return [word for word in words if not is_phrasing(word.key)] or words


def _is_name(word: Keyword) -> bool:
    if word.case is Case.OPENING:
        return not is_everyday(word.form)
    return word.case is not Case.LOWER or any(map(str.isdigit, word.key))


def _is_term(text: str) -> bool:
    return text.count(" ") < _MOST_TERM_WORDS and not _OF_A_CLAUSE.search(text)


def _is_remark(meaning: str) -> bool:
    """Of "Hermes: owned by Ana" and "Hermes: port 80", neither says what Hermes is."""
    first, second, *_ = words = [*meaning.lower().split(), "", ""]
    if len(words) <= 5 and any(map(str.isdigit, meaning)):
        return True
    is_inflected = first.endswith(("ed", "en", "s")) and is_verb(first)
    return is_inflected and second in STOP_WORDS and second not in ("of", "that", "and", "or")
