from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.text.comparisons import MOST_COMPARISONS, comparisons
from factwise.text.quantities import quantities_in
from factwise.text.units import _SPELLED, converted

# By the units' definitions, in the smallest of each kind.
SIZES = [
    {"seconds": 1, "minutes": 60, "hours": 3_600, "days": 86_400, "weeks": 604_800},
    {"g": 1, "kg": 1_000, "lb": Fraction("453.59237")},
    {"cm": 1, "metres": 100, "km": 100_000, "inches": Fraction("2.54")},
    {"MB": 1, "GB": 1_000},
]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("It costs $1,250.50, or $2k with extras.", [1250.5, 2000]),
        ("Two hundred and five guests, and a dozen staff", [205, 12]),
        ("Keep it between 2 and 8 °C, never at -5 °C.", [2, 8, -5]),
        ("The bore is 10 ± 0.5 mm.", [9.5, 10.5]),
        ("Doors open at 9 am and close at 17:30.", [9 * 60, 17 * 60 + 30]),
        ("Due on 3 March 2024", [date(2024, 3, 3).toordinal()]),
        ("Ticket #42 is on model X-200 in room 4B, the new one.", []),
        ("31 February, at 77:00", []),
    ],
)
def test_quantities_are_read_as_people_write_them(text, values):
    assert [quantity.value for quantity in quantities_in(text)] == values


@given(st.data(), st.sampled_from(SIZES), st.integers(2, 5_000), st.integers(2, 5_000))
def test_amounts_compare_across_units(data, sizes, one, other):
    first, second = (data.draw(st.sampled_from(sorted(sizes))) for _ in range(2))
    gap = one * sizes[first] - other * sizes[second]
    order = "less than" if gap < 0 else "more than" if gap else "equal to"
    said = comparisons(f"It came to {one} {first}.", "So.", [f"The limit is {other} {second}."])
    assert said == [f"{one} {first} is {order} {other} {second}."]


@given(st.lists(st.dates(date(1990, 1, 1), date(2090, 1, 1)), min_size=2, max_size=2, unique=True))
def test_the_days_between_two_dates_are_counted(days):
    first, last = sorted(days)
    premise = f"Bought on {first.day} {first:%B %Y} and returned on {last}."
    said = comparisons(premise, "So.", ["Returns are taken for 30 days."])
    assert f" is {(last - first).days} day" in said[0]


def test_unlike_quantities_and_texts_without_facts_are_not_compared():
    assert comparisons("It weighs 5 kg.", "It is 7 kg.", []) == []
    assert comparisons("It weighs 5 kg.", "It is late.", ["Trips take 3 hours."]) == []


@given(st.text("0123456789 ,.:-–±%$kmapgs/ΩⅫ٣"), st.text())
def test_any_text_gives_a_few_comparisons_at_most(numbers, other):
    said = comparisons(numbers, other, [f"{numbers} hours", "Up to 5 May, 3 kg, 40% or 9 pm."])
    assert len(said) <= MOST_COMPARISONS


def test_every_unit_converts_to_each_of_its_kind_and_back():
    units = set(_SPELLED.values())
    for one, other in ((a.name, b.name) for a in units for b in units if a.kind == b.kind):
        assert converted(converted(7, one, other), other, one) == pytest.approx(7)
