"""The amounts, dates and times of day that a text states."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from factwise.text.numerals import NUMERAL, value_of
from factwise.text.units import Unit, unit_named

COUNT = Unit("count", "")
CLOCK = Unit("clock", "minute")
DATE, YEARLESS_DATE = Unit("date", "with year"), Unit("date", "without year")
ANY_YEAR = 2001

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"""
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_ORDINALS = ["third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
# "A day" is an amount after these words, and mostly a rate elsewhere.
_LIMIT_WORDS = "over under within than least most to for after until of allows is have has lasts"
_BEFORE_A_LIMIT = "|".join(rf"(?<=\b{word}[ ])" for word in _LIMIT_WORDS.split())
_QUANTITY = re.compile(
    rf"""(?<![\w#])(?<![^\W\d]-)(?<!\d[.,])(?:
      (?P<iso>\d{{4}}-\d\d-\d\d\b)
    | (?P<date>(?:{_DAY}[ ](?:of[ ])?{_MONTH}|{_MONTH}[ ]{_DAY}(?!:))(?:,?[ ][12]\d{{3}}\b)?)
    | (?P<clock>\d\d?(?:[:.][0-5]\d)?[ ]?[ap]\.?m\b|\d\d?:[0-5]\d\b|noon\b|midday\b
        |(?:half|quarter)[ ]past[ ]{NUMERAL}(?:[ ]in[ ]the[ ](?:afternoon|evening))?)
    | (?P<article>(?:{_BEFORE_A_LIMIT})an?)(?=[ ](?:minute|hour|day|week|fortnight|month|year)\b)
    | (?P<ordinal>(?<!a[ ])(?:{"|".join(_ORDINALS)})\b)
    | (?P<sign>[$€£¥]|(?:usd|eur|gbp)[ ]?)?(?P<numeral>{NUMERAL})(?:st|nd|rd|th)?
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(
    r"[ -]?(?:(?:degrees?|working|business|calendar|full|more) )?"
    r"(%|per cent|km/h|m/s|m[2²3³]|°? ?[^\W\d]+)",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?[-–] ?| (?:to|and|or) ")
_MILLIONS = {"m": 1e6, "bn": 1e9}


class Quantity(NamedTuple):
    """A date's value counts days, and a time's the minutes since midnight."""

    text: str
    value: float
    unit: Unit


@lru_cache(maxsize=1 << 12)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    found: list[Quantity] = []
    last_end = 0
    for quantity, start, end in _stated(text):
        if found and text[last_end:start].strip() in ("±", "+/-"):
            middle = found.pop().value
            ends = (middle - quantity.value, middle + quantity.value)
            found += [Quantity(f"{end:g}", end, quantity.unit) for end in ends]
            continue
        follows = found and _RANGE.fullmatch(text, last_end, start)
        is_amount = quantity.unit.kind not in ("clock", "date") and re.search(r"\d", quantity.text)
        if follows and is_amount and found[-1].unit == COUNT:
            # The unit of "2 to 8 kg" is also the first number's.
            unit_text = re.split(r"\d", quantity.text)[-1]
            first = found[-1].text + unit_text
            scaled = value_of(first) if found[-1].text.isdigit() else found[-1].value
            found[-1] = Quantity(first, scaled, quantity.unit)
        found.append(quantity)
        last_end = end
    return tuple(dict.fromkeys(found))


def _stated(text: str) -> Iterator[tuple[Quantity, int, int]]:
    for match in _QUANTITY.finditer(text):
        quantity: Quantity | None
        if match["ordinal"]:
            quantity = Quantity(match[0], _ORDINALS.index(match[0].casefold()) + 3, COUNT)
        elif match["numeral"] or match["article"]:
            quantity = _amount(text, match)
        else:
            quantity = _clock(match[0]) if match["clock"] else _date(match[0])
        if quantity:
            yield quantity, match.start(), match.start() + len(quantity.text)


def _amount(text: str, match: re.Match[str]) -> Quantity | None:
    value, after = value_of(match["numeral"] or "one"), _UNIT.match(text, match.end())
    word = after[1].lower().replace(" ", "") if after else ""
    with_unit = text[match.start() : after.end()] if after else match[0]
    if match["sign"]:
        scale, unit = _MILLIONS.get(word), unit_named(match["sign"].strip()) or COUNT
        return Quantity(with_unit if scale else match[0], value * (scale or 1), unit)
    if named := unit_named(word):
        return Quantity(with_unit, value, named)
    # "One" alone is mostly a pronoun, and digits that run into letters are a code.
    if match[0].lower() == "one" or text[match.end() : match.end() + 1].isalpha():
        return None
    return Quantity(match[0], value, COUNT)


def _clock(text: str) -> Quantity | None:
    part, past, rest = text.lower().partition(" past ")
    if past:
        hours = value_of(rest.partition(" in ")[0]) + 12 * (" in " in rest) + value_of(part)
        return Quantity(text, 60 * hours, CLOCK)
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text) or ["12"]), 0]
    if half := re.search(r"([ap])\.?m$", text.lower()):
        hour = hour % 12 + 12 * (half[1] == "p")
    return Quantity(text, 60 * hour + minute, CLOCK) if hour <= 24 else None


def _date(text: str) -> Quantity | None:
    numbers = list(map(int, re.findall(r"\d+", text)))
    if named := re.search("|".join(_MONTHS), text.lower()):
        numbers = [[*numbers, ANY_YEAR][1], _MONTHS.index(named[0]) + 1, numbers[0]]
    try:
        day = date(*numbers)
    except ValueError:
        return None
    return Quantity(text, day.toordinal(), DATE if re.search(r"\d{4}", text) else YEARLESS_DATE)
