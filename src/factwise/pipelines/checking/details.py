"""A claim's numbers, dates, names and fields, compared exactly with those of its evidence."""

import math
import re
from collections.abc import Container, Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise

from factwise.pipelines.checking.words import vocabulary
from factwise.retrieval.search_terms import search_terms
from factwise.text.lemmas import is_known
from factwise.text.quantities import CLOCK, COUNT, DATE, Quantity, quantities_in
from factwise.text.units import converted

DENIAL = re.compile(
    r"(?i)\b(?:not|no|never|cannot|nor|neither|without|lack\w*|unavailable)\b|n't\b"
)
_NUMBER = re.compile(r"\d{1,18}(?:,\d{3}){0,5}(?:\.\d{1,9})?|(?<!\w)\.\d{1,9}")
_TIME = re.compile(r"\b(\d\d?):(\d\d?)\b(?! ?[ap]\.?m)", re.IGNORECASE)
_NAME = re.compile(r"(?<![\w-])[A-ZÀ-Þ](?:[^\W_]|-(?=\d))+")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_WORD_OR_STOP = re.compile(r"[^\W_]+|[.;:](?!\S)")
_FLAG = re.compile(r"(?i)(?:^|(?<=; ))([^:;]{1,60}): (yes|no|unknown)(?=[;.])")
_CLAUSE_END = re.compile(r"(?i);|\b(?:but|although|though|while|however|and (?:it|they|there))\b")
_DENIED_AFTER = re.compile(r"(?i)\b(?:is|are)(?: not|n't| unavailable)\b|: no\b")
_OPEN_ENDED = re.compile(r" or (?:more|less|fewer|over|under|later|earlier|longer|above|below)\b")
_NEAR = 80


def new_quantities(claim: str, text: str) -> list[Quantity]:
    """Those that the text does not state, in any unit."""
    stated, numbers = _stated(text)
    return [own for own in quantities_in(claim) if not _is_stated(own, stated, numbers)]


def new_names(claim: str, known: Container[str]) -> list[re.Match[str]]:
    """Capitalised words that are not `known`, but for a plain word that opens a clause."""
    return [
        name
        for name in _NAME.finditer(claim)
        if any(term not in known for term in search_terms(name[0]))
        and not (_neighbours(claim, *name.span())[0][-1] in ".:" and is_known(name[0].lower()))
    ]


def changes_a_quantity(claim: str, evidence: str, new: list[Quantity]) -> bool:
    """Whether a new quantity stands among the very words that the evidence has around another."""
    for own in new:
        start = claim.find(own.text)
        before, after = _neighbours(claim, start, start + len(own.text))
        for other in quantities_in(evidence) if start >= 0 else ():
            if other.unit.kind != own.unit.kind or other.text in claim:
                continue
            for match in re.finditer(rf"(?<![\w.,]){re.escape(other.text)}(?!\w)", evidence):
                left, right = _neighbours(evidence, *match.span())
                is_same = before == left or (before[-1], after[0]) == (left[-1], right[0])
                if (is_same or after == right != [".", "."]) and not _is_a_limit(match, before):
                    return True
    return False


def changes_a_name(claim: str, evidence: str, new: list[re.Match[str]]) -> bool:
    """Whether a new name stands between the very words that the evidence has around another.

    An acronym is left to the model, as it may well be short for that other name.
    """
    theirs = new_names(evidence, vocabulary(claim)) if new else []
    slots = {_slot(evidence, name) for name in theirs if not _is_acronym(name[0])}
    return any(_slot(claim, name) in slots for name in new if not _is_acronym(name[0]))


def mixes_names(claim: str, evidence: str, near: str) -> bool:
    """Whether a name begins as one in the evidence and ends otherwise, as none in `near` does."""
    theirs = [name.split() for name in _FULL_NAME.findall(evidence)]
    return any(
        first in other[:-1] and last not in other and other[other.index(first) + 1] not in claim
        for name in _FULL_NAME.findall(claim)
        for first, last in pairwise(name.split())
        if f"{first} {last}" not in near and search_terms(first)
        for other in theirs
    )


def flags_named(claim: str, rows: str) -> Iterator[tuple[str, bool]]:
    """For each field that the claim names: "yes", "no" or "unknown", and if the claim denies it."""
    clauses = _CLAUSE_END.split(claim)
    for row in rows.splitlines():
        for key, value in _FLAG.findall(row):
            names = {*search_terms(key)[-1:], "".join(key.lower().split()[-2:])}
            for clause in clauses:
                if not names.isdisjoint(vocabulary(clause)):
                    denial = DENIAL.search(clause)
                    is_before = denial and names.isdisjoint(vocabulary(clause[: denial.start()]))
                    yield value.lower(), bool(is_before or _DENIED_AFTER.search(clause))
                    break


@lru_cache(maxsize=1 << 6)
def _stated(text: str) -> tuple[list[Quantity], set[float]]:
    times = [Quantity(m[0], 60 * int(m[1]) + int(m[2]), CLOCK) for m in _TIME.finditer(text)]
    stated = [*(own for line in text.splitlines() for own in quantities_in(line)), *times]
    numbers = {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
    return stated, numbers | {own.value for own in stated}


def _is_stated(own: Quantity, stated: list[Quantity], numbers: set[float]) -> bool:
    alike = [other for other in stated if other.unit.kind == own.unit.kind]
    # The same unit first, as the library that converts is slow to load.
    if any(_are_equal(own, other) for other in sorted(alike, key=lambda o: o.unit != own.unit)):
        return True
    if own.unit.kind in (CLOCK.kind, DATE.kind):
        return not alike and numbers.issuperset(map(float, re.findall(r"[1-9]\d*", own.text)))
    # "30 weeks" is not stated by "30 days", but may be by a bare "30" in a table.
    has_other_unit = own.unit != COUNT and any(other.value == own.value for other in alike)
    return own.value in numbers and not has_other_unit


def _are_equal(own: Quantity, other: Quantity) -> bool:
    if own.unit == CLOCK:
        return (own.value - other.value) % (24 * 60) == 0
    if own.unit == other.unit:
        return own.value == other.value
    if own.unit.kind == DATE.kind:
        one, two = (date.fromordinal(int(quantity.value)) for quantity in (own, other))
        return (one.month, one.day) == (two.month, two.day)
    value = converted(own.value, own.unit.name, other.unit.name)
    return math.isclose(value, other.value, rel_tol=0.02)


def _is_a_limit(stated: re.Match[str], before_the_claimed: list[str]) -> bool:
    """ "Orders of $50 or more" covers "orders of $80"."""
    is_open = _OPEN_ENDED.match(stated.string, stated.end()) is not None
    before = _neighbours(stated.string, *stated.span())[0]
    is_bound = before[-1] in ("over", "under", "than", "least", "most", "to", "within", "after")
    return is_open or (is_bound and before[-1] != before_the_claimed[-1])


def _is_acronym(name: str) -> bool:
    return name.isalpha() and name.isupper()


def _slot(text: str, name: re.Match[str]) -> tuple[str, str]:
    """The words on either side of the run of capitalised words that holds a name."""
    before = _WORD_OR_STOP.findall(text, max(0, name.start() - _NEAR), name.start())
    after = _WORD_OR_STOP.findall(text, name.end(), name.end() + _NEAR)
    left, right = (
        next((word for word in words if not word[0].isupper()), ".")
        for words in (before[::-1], after)
    )
    return left, right


def _neighbours(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    """Two lower-case words on each side. A full stop stands for the text's ends."""
    before = _WORD_OR_STOP.findall(text[max(0, start - _NEAR) : start].lower())
    after = _WORD_OR_STOP.findall(text[end : end + _NEAR].lower())
    return [".", ".", *before][-2:], [*after, ".", "."][:2]
