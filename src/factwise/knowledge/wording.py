"""Triples as sentences: subject, the relation's words, object."""

import re
from functools import lru_cache

from factwise.knowledge.records import Entry, Triple

RELATION_WORDS = {
    "Antonym": "is the opposite of",
    "AtLocation": "is found at",
    "CapableOf": "can",
    "Causes": "causes",
    "CausesDesire": "makes you want",
    "CreatedBy": "is created by",
    "DefinedAs": "is defined as",
    "DerivedFrom": "is derived from",
    "Desires": "wants",
    "DistinctFrom": "is not",
    "Entails": "entails",
    "EtymologicallyDerivedFrom": "has its origin in",
    "EtymologicallyRelatedTo": "shares its origin with",
    "FormOf": "is a form of",
    "HasA": "has",
    "HasContext": "is used in the context of",
    "HasFirstSubevent": "begins with",
    "HasLastSubevent": "ends with",
    "HasPrerequisite": "requires",
    "HasProperty": "has the property",
    "HasSubevent": "involves",
    "InstanceOf": "is an instance of",
    "IsA": "is a kind of",
    "LocatedNear": "is near",
    "MadeOf": "is made of",
    "MannerOf": "is a way to",
    "MotivatedByGoal": "is done for",
    "NotCapableOf": "cannot",
    "NotDesires": "does not want",
    "NotHasProperty": "lacks the property",
    "NotUsedFor": "is not used for",
    "PartOf": "is part of",
    "ReceivesAction": "can be",
    "RelatedTo": "is related to",
    "SimilarTo": "is similar to",
    "SymbolOf": "is a symbol of",
    "Synonym": "means",
    "UsedFor": "is used for",
}
SYMMETRIC = frozenset(
    ["Antonym", "DistinctFrom", "EtymologicallyRelatedTo", "RelatedTo", "SimilarTo", "Synonym"]
)
_OTHER_NAMES = {
    "Antonym": ["antonym of", "opposite", "opposite of"],
    "DistinctFrom": ["different from", "is different from"],
    "IsA": ["is an", "kind of", "type of", "is a type of", "subclass of"],
    "RelatedTo": ["related"],
    "Synonym": ["synonym of", "same as", "is the same as", "aka", "also known as", "alias"],
}


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


_RELATION_NAMED = {
    _letters(name): relation
    for relation, words in RELATION_WORDS.items()
    for name in (relation, words, *_OTHER_NAMES.get(relation, ()))
}


@lru_cache(maxsize=1024)
def relation_name(spelling: str) -> str:
    """One name for "IsA", "is a", "is_a" and "/r/IsA". An unknown relation becomes its words."""
    spelling = spelling.strip().removeprefix("/r/").removeprefix("dbpedia/")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", spelling).lower().split()
    return _RELATION_NAMED.get(_letters(spelling), " ".join(words))


def triple_entry(subject: str, relation: str, object_: str, source: str | None = None) -> Entry:
    triple = Triple(" ".join(subject.split()), relation_name(relation), " ".join(object_.split()))
    words = RELATION_WORDS.get(triple.relation, triple.relation)
    return Entry(f"{triple.subject} {words} {triple.object}", triple, source)


def definition_entry(term: str, definition: str) -> Entry:
    """A glossary's row. It is filed as a sentence, so the definition's words find it too."""
    return Entry(f"{' '.join(term.split())}: {' '.join(definition.split())}")
