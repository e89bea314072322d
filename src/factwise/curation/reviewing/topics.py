"""Whether two statements are about one thing, and could not both be items of a list."""

from itertools import filterfalse

from factwise.curation.reviewing.habits import Habits
from factwise.curation.reviewing.likeness import opposites_of, related
from factwise.curation.reviewing.statements import Statement, is_number

_MOST_FURTHER_KEYS = 3


def share_a_subject(one: Statement, other: Statement, habits: Habits) -> bool:
    """Whether the subject of one stands whole in the other."""
    if one.link and other.link:
        return one.subject == other.subject and one.verb == other.verb
    if one.link or other.link:
        return _speaks_of(other, one) if one.link else _speaks_of(one, other)
    if are_definitions(one, other):
        return one.subject == other.subject and not (one.is_expansion and other.is_expansion)
    return _is_about(one, other, habits) or _is_about(other, one, habits)


def share_a_term(one: Statement, other: Statement, rare: set[str], habits: Habits) -> bool:
    """Their subjects differ, which may be a paraphrase or the very point at issue.

    `rare` are the keys that few statements but these two hold.
    """
    first, second = one.subject - other.keys, other.subject - one.keys
    if one.link or other.link or one.definition or other.definition or not (first and second):
        return False
    if rare & (one.subject | other.subject):
        are_two_things = first & one.names and second & other.names
        # "The north gate opens" and "the south gate opens" are alike but for what parts them.
        are_parallel = one.verb == other.verb and len(first) == len(second)
        return not are_two_things and not are_parallel
    # "Ana owns Hermes" and "Bo owns Hermes".
    is_open = not (habits.takes_many_subjects(one) or habits.takes_many_subjects(other))
    return is_open and bool(rare & one.names) and one.rest & one.names == other.rest & other.names


def are_definitions(one: Statement, other: Statement) -> bool:
    return bool(one.definition and other.definition) and not (one.link or other.link)


def rivalry(one: Statement, other: Statement, habits: Habits) -> int:
    """1 if they give two values for a named thing, and 2 if such things otherwise have only one."""
    first, second, shared = one.keys - other.keys, other.keys - one.keys, one.keys & other.keys
    names = one.names | other.names
    if shared.isdisjoint(names):
        return 0
    is_one_matter = bool(shared - names) or one.verb == other.verb
    is_single = any(habits.takes_one_value(own) and own.subject <= shared for own in (one, other))
    if is_one_matter and is_single and max(len(first), len(second)) <= 2:
        return 2
    is_swap = is_one_matter and len(first) == len(second) == 1
    return int(is_swap or bool(first & names and second & names))


def are_listed(one: Statement, other: Statement, habits: Habits) -> bool:
    """Whether they give two of the many values that such statements take."""
    if one.verb != other.verb or not (one.link or habits.takes_many_values(one)):
        return False
    first, second = one.keys - other.keys, other.keys - one.keys
    if not habits.is_list(one):
        first, second = (frozenset(filterfalse(is_number, own)) for own in (first, second))
    if one.is_denial != other.is_denial:
        return bool(first and second)
    opposites = {key for key in first if opposites_of(key) & second}
    return len(first | second) > 2 * len(opposites)


def _speaks_of(sentence: Statement, link: Statement) -> bool:
    """Whether a sentence is about both terms of a triple, and little else."""
    if sentence.definition and not sentence.keys <= link.keys:
        return False
    if not link.subject <= sentence.keys or not sentence.subject & link.keys:
        return False
    missing = link.rest - sentence.keys
    is_replaced = all(is_number(key) or opposites_of(key) & sentence.keys for key in missing)
    return is_replaced and len(sentence.keys - link.keys) <= _MOST_FURTHER_KEYS


def _is_about(statement: Statement, other: Statement, habits: Habits) -> bool:
    """Whether it is about the other's subject. "Zeus depends on Hermes" only mentions Hermes."""
    if not other.subject or len(missing := other.subject - statement.keys) > 1:
        return False
    if any(related(key, "Synonym").isdisjoint(statement.subject) for key in missing):
        return False
    if missing or not statement.subject.isdisjoint(other.keys):
        return True
    return not statement.definition and not habits.takes_many_subjects(statement)
