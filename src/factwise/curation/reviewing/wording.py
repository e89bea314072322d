"""What needs no model: one wording twice, and triples whose relations exclude each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

import regex

from factwise.curation.results import Finding
from factwise.curation.reviewing.statements import Statement
from factwise.knowledge.wording import SYMMETRIC
from factwise.text.keywords import folded
from factwise.text.tokens import words_of

# Not the A of "vitamin A", the point of "1.5" or the sign of "-4".
_IDLE = regex.compile(r"""^An?\s|\b(?:an?|[Tt]he)\s|[.,;!](?!\d)|["“”]|(?<=\p{L})-(?=\p{L})""")
_EXCLUSIVE = frozenset(
    frozenset(pair.split())
    for pair in (
        "Antonym Synonym",
        "Antonym IsA",
        "DistinctFrom Synonym",
        "DistinctFrom IsA",
        "DistinctFrom InstanceOf",
        "CapableOf NotCapableOf",
        "Desires NotDesires",
        "HasProperty NotHasProperty",
        "UsedFor NotUsedFor",
    )
)
_ONE_WAY = ("IsA", "PartOf")

Words = tuple[str, ...]


def by_wording(statements: Iterable[Statement]) -> list[list[Statement]]:
    """Groups that only case, punctuation, articles or the form of a definition tell apart."""
    groups: dict[Hashable, list[Statement]] = defaultdict(list)
    for statement in statements:
        groups[_wording(statement)].append(statement)
    return list(groups.values())


def exclusive_links(statements: Iterable[Statement]) -> Iterator[Finding]:
    """As "A means B" beside "A is the opposite of B", or two kinds that each include the other."""
    groups = defaultdict(list)
    for statement in statements:
        if link := statement.link:
            subject = _plain(link.subject)
            groups[frozenset([subject, _plain(link.object)])].append(
                (subject, link.relation, statement.fact)
            )
    for group in groups.values():
        for (subject, relation, fact), (other, rival, rival_fact) in combinations(group, 2):
            if relation == rival:
                clash = relation in _ONE_WAY and subject != other
            else:
                is_aligned = subject == other or not SYMMETRIC.isdisjoint([relation, rival])
                clash = is_aligned and frozenset([relation, rival]) in _EXCLUSIVE
            if clash:
                yield Finding("contradiction", [fact, rival_fact])


def rival_expansions(statements: Iterable[Statement]) -> Iterator[Finding]:
    """An acronym that is spelled out with other words has another sense."""
    groups: dict[frozenset[str], dict[frozenset[str], Statement]] = defaultdict(dict)
    for statement in statements:
        if statement.is_expansion:
            groups[statement.subject].setdefault(statement.rest, statement)
    for first, *others in (group.values() for group in groups.values()):
        if others and first.definition:
            facts = [own.fact for own in (first, *others)]
            yield Finding("senses", facts, term=first.definition[0])


def _wording(statement: Statement) -> Hashable:
    if statement.definition:
        return frozenset(map(_plain, statement.definition))
    if (link := statement.link) and link.relation in SYMMETRIC:
        return link.relation, frozenset([_plain(link.subject), _plain(link.object)])
    return _plain(statement.fact.text)


def _plain(text: str) -> Words:
    return tuple(folded(word) for word in words_of(_IDLE.sub(" ", text)))
