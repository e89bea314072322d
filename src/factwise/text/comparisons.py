"""Exact comparisons of quantities, worded for a model to read.

A transformer seldom knows whether 95 minutes is under 2 hours. These sentences say so, and no
more: whether a comparison bears on the claim, and which way, is left to the model.
"""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, islice, product

from factwise.text.quantities import ANY_YEAR, COUNT, Quantity, quantities_in
from factwise.text.units import Unit, converted

MOST_COMPARISONS = 5
# Of each text, so that the work stays small for a table full of numbers.
_MOST_QUANTITIES = 12
_WORDS = {
    "date": ("before", "the same day as", "after"),
    "clock": ("before", "the same time as", "after"),
}
_AMOUNT_WORDS = ("less than", "equal to", "more than")
_DAY, _MINUTE = Unit("duration", "day"), Unit("duration", "minute")

_PERCENT = Unit("share", "percent")

Stated = Sequence[Quantity]


def comparisons(premise: str, claim: str, facts: Sequence[str]) -> list[str]:
    """How the quantities of the texts stand to those of the facts, and the facts' to each other."""
    told = [own[:_MOST_QUANTITIES] for fact in facts if (own := quantities_in(fact))]
    if not told:
        return []
    given, claimed = (quantities_in(text)[:_MOST_QUANTITIES] for text in (premise, claim))
    limits = [quantity for own in told for quantity in own]
    sentences = []
    for derived in (_gap(given), _share(given, premise)):
        if derived and any(limit.unit.kind == derived[1].unit.kind for limit in limits):
            sentences.append(derived[0])
            given = (derived[1], *given)
    pairs = [*_comparable(given, limits), *_comparable(limits, claimed)]
    if not pairs:
        pairs = [pair for two in combinations(told[:4], 2) for pair in _comparable(*two)]
    worded = dict.fromkeys(_worded(*pair) for pair in islice(pairs, 4 * MOST_COMPARISONS))
    return [*sentences, *worded][:MOST_COMPARISONS]


def _comparable(ones: Stated, others: Stated) -> Iterator[tuple[Quantity, Quantity]]:
    """Pairs of one kind. A bare number with no like of its own meets amounts of any kind."""
    shared = {one.unit.kind for one in ones} & {other.unit.kind for other in others}
    for one, other in product(ones, others):
        kinds = {one.unit.kind, other.unit.kind}
        is_loose = COUNT.kind in kinds and kinds.isdisjoint([*shared, *_WORDS, _PERCENT.kind])
        if len(kinds) == 1 or is_loose:
            yield one, other


def _worded(one: Quantity, other: Quantity) -> str:
    first, second = _values(one, other)
    order = 1 if math.isclose(first, second, abs_tol=1e-12) else 0 if first < second else 2
    return f"{one.text} is {_WORDS.get(one.unit.kind, _AMOUNT_WORDS)[order]} {other.text}."


def _values(one: Quantity, other: Quantity) -> tuple[float, float]:
    if one.unit == other.unit or COUNT in (one.unit, other.unit):
        return one.value, other.value
    if one.unit.kind == "date":
        return _in_any_year(one), _in_any_year(other)
    return converted(one.value, one.unit.name, other.unit.name), other.value


def _in_any_year(quantity: Quantity) -> float:
    day = date.fromordinal(int(quantity.value))
    return date(ANY_YEAR, day.month, 1).toordinal() + day.day - 1


def _gap(stated: Stated) -> tuple[str, Quantity] | None:
    """The time between a text's two dates, or its two times of day."""
    for kind, unit, cycle in (("date", _DAY, 365), ("clock", _MINUTE, 24 * 60)):
        if len(ends := [quantity for quantity in stated if quantity.unit.kind == kind]) == 2:
            first, last = _values(*ends)
            # Without years, the order may be reversed or a new year may lie between.
            wraps = first - last > cycle / 2 and not all(e.unit.name == "with year" for e in ends)
            amount = round((last - first) % cycle if wraps else abs(last - first))
            length = Quantity(f"{amount} {unit.name}{'s' * (amount != 1)}", amount, unit)
            return f"From {ends[0].text} to {ends[1].text} is {length.text}.", length
    return None


def _share(stated: Stated, text: str) -> tuple[str, Quantity] | None:
    """What one of a text's two amounts is of the other, or the change between them."""
    if len(stated) != 2:
        return None
    (one, other), kinds = stated, {quantity.unit.kind for quantity in stated}
    if len(kinds - {COUNT.kind}) > 1 or kinds & {*_WORDS, _PERCENT.kind}:
        return None
    first, second = _values(one, other)
    if min(first, second) <= 0:
        return None
    if f"from {one.text} to " in text:
        share, sentence = abs(second - first) / first, f"From {one.text} to {other.text} is {{}}."
    else:
        part, whole = (one, other) if first < second else (other, one)
        share, sentence = (
            min(first, second) / max(first, second),
            f"{part.text} is {{}} of {whole.text}.",
        )
    percent = Quantity(f"{100 * share:.4g}%", 100 * share, _PERCENT)
    return sentence.format(percent.text), percent
