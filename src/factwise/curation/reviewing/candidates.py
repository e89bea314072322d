"""The pairs that are worth a model's time, the likeliest first. Nothing is decided here."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from factwise.curation.reviewing.habits import Habits
from factwise.curation.reviewing.likeness import Likeness, related
from factwise.curation.reviewing.neighbours import MOST_NEIGHBOURS, Neighbours
from factwise.curation.reviewing.statements import Statement, is_number
from factwise.pauses import pause

_LEAST_LIKENESS, _LEAST_WITHOUT_SUBJECT = 0.3, 0.55
_MOST_PER_STATEMENT = 6
_FOR_A_SIGN, _FOR_THE_SUBJECT = 0.2, 0.2
# Two sorts of statement that stand together this often, as owner and port do, are compatible.
_CUSTOMARY = 100


class Candidate(NamedTuple):
    one: Statement
    other: Statement
    likeness: float
    priority: float


def candidates(statements: Sequence[Statement]) -> list[Candidate]:
    neighbours, habits = Neighbours(statements), Habits(statements)
    likeness = Likeness(neighbours.holders, len(statements))

    def is_rare(key: str) -> bool:
        return len(neighbours.holders[key]) <= MOST_NEIGHBOURS

    pairs = dict.fromkeys(
        pair
        for pair in neighbours.pairs()
        if _share_a_subject(*pair) or _share_a_name(*pair, habits, is_rare)
    )
    customs = Counter(frozenset([one.verb, other.verb]) for one, other in pairs)
    found = []
    for one, other in pairs:
        pause()
        if one.verb != other.verb and not (one.link or other.link or _define(one, other)):
            if customs[frozenset([one.verb, other.verb])] > _CUSTOMARY:
                continue
        elif not _define(one, other) and _are_listed(one, other, habits):
            continue
        if candidate := _rated(one, other, likeness):
            found.append(candidate)
    found.sort(key=lambda own: (-own.priority, own.one.fact.id, own.other.fact.id))
    return _spread(found)


def _share_a_subject(one: Statement, other: Statement) -> bool:
    if one.link and other.link:
        return one.subject == other.subject and one.verb == other.verb
    if one.link or other.link:
        link, sentence = (one, other) if one.link else (other, one)
        return _speaks_of(sentence, link)
    if one.definition and other.definition:
        return one.subject == other.subject and bool(one.subject)
    return any(_holds(b, a.subject) and not _narrows(b, a) for a, b in ((one, other), (other, one)))


def _speaks_of(sentence: Statement, link: Statement) -> bool:
    """Whether a sentence is about both terms of a triple, and little else."""
    if sentence.definition and not sentence.is_denial:
        return False
    if not link.subject <= sentence.keys or not sentence.subject & link.keys:
        return False
    missing = link.rest - sentence.keys
    is_replaced = all(is_number(key) or related(key, "Antonym") & sentence.keys for key in missing)
    return is_replaced and len(sentence.keys - link.keys) <= 3


def _holds(statement: Statement, keys: frozenset[str]) -> bool:
    missing = keys - statement.keys
    if len(missing) != 1:
        return bool(keys) and not missing
    return not related(min(missing), "Synonym").isdisjoint(statement.subject - keys)


def _narrows(statement: Statement, other: Statement) -> bool:
    """Whether it is about a named thing, and only mentions the other's subject."""
    own = (statement.subject & statement.names) - other.keys
    return (
        bool(own)
        and not (other.subject & other.names) - statement.subject
        and (bool(other.subject & other.names) or not other.names & statement.keys)
    )


def _share_a_name(
    one: Statement, other: Statement, habits: Habits, is_rare: Callable[[str], bool]
) -> bool:
    """Their subjects differ, which may be a paraphrase, or the very point at issue."""
    if one.link or other.link or one.definition or other.definition:
        return False
    shared = {key for key in one.keys & other.keys if is_rare(key) and not is_number(key)}
    if not shared:
        return False
    first, second = one.subject - other.keys, other.subject - one.keys
    if shared & (one.subject | other.subject):
        are_two_things = first & one.names and second & other.names
        # "The north gate" and "the south gate" are alike but for the word that parts them.
        are_parallel = (
            one.rest & other.rest and one.verb == other.verb and len(first) == len(second)
        )
        return not are_two_things and not are_parallel
    # "Ana owns Hermes" and "Bo owns Hermes".
    is_open = not (habits.takes_many_subjects(one) or habits.takes_many_subjects(other))
    return is_open and bool(shared & one.names) and one.rest & one.names == other.rest & other.names


def _define(one: Statement, other: Statement) -> bool:
    return bool(one.definition and other.definition)


def _are_listed(one: Statement, other: Statement, habits: Habits) -> bool:
    """Whether they give two of the many values that such statements take."""
    if one.link and other.link:
        is_many = True
    else:
        is_many = one.verb == other.verb and habits.takes_many_values(one)
    if not is_many:
        return False
    first, second = one.keys - other.keys, other.keys - one.keys
    if not habits.is_list(one):
        first, second = ({key for key in own if not is_number(key)} for own in (first, second))
    if one.is_denial != other.is_denial:
        return bool(first and second)
    opposites = {key for key in first if related(key, "Antonym") & second}
    return len(first | second) > 2 * len(opposites)


def _rated(one: Statement, other: Statement, likeness: Likeness) -> Candidate | None:
    topic = (one.subject | other.subject) & one.keys & other.keys
    alike = likeness(one, other, topic)
    sign = _FOR_A_SIGN * _shows_a_sign(one, other)
    if _share_a_subject(one, other):
        least = 0 if _define(one, other) else _LEAST_LIKENESS
        priority = max(alike + sign, _LEAST_WITHOUT_SUBJECT * _define(one, other))
        return (
            Candidate(one, other, alike, priority + _FOR_THE_SUBJECT) if priority >= least else None
        )
    is_close = alike + sign >= _LEAST_WITHOUT_SUBJECT
    return Candidate(one, other, alike, alike + sign) if is_close else None


def _shows_a_sign(one: Statement, other: Statement) -> bool:
    """A denial on one side, two different numbers, or opposite words."""
    first, second = one.keys - other.keys, other.keys - one.keys
    return (
        one.is_denial != other.is_denial
        or (any(map(is_number, first)) and any(map(is_number, second)))
        or any(related(key, "Antonym") & second for key in first)
    )


def _spread(found: list[Candidate]) -> list[Candidate]:
    """A statement's further pairs go last, so that one crowded term cannot take all the time."""
    uses: Counter[Statement] = Counter()
    early, late = [], []
    for candidate in found:
        uses.update(candidate[:2])
        is_early = min(uses[candidate.one], uses[candidate.other]) <= _MOST_PER_STATEMENT
        (early if is_early else late).append(candidate)
    return early + late
