"""A spreadsheet's value as its number format shows it: 0.2 as "20%", and 42 as "00042"."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S
)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+\.?\d*)\]")
_COMPARE = {"<": operator.lt, ">": operator.gt, "=": operator.eq}
_DIGITS = ("0", "#", "?")
_LONGEST_FORMAT = 255
_EXACT = Context(prec=1_000, rounding=ROUND_HALF_UP)


def shown(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float | date | time | timedelta):
        return str(value)
    sections = _sections((number_format or "General")[:_LONGEST_FORMAT])
    if isinstance(value, int | float):
        return _number(value, sections) if abs(value) < 1e300 else str(value)
    return _moment(value, sections[0])


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    """The tokens for positive numbers and, if they differ, for negative ones and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]


def _literal(token: str) -> str:
    """Colours and fills show nothing. "[$€-407]" is a currency and its locale."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    marked = {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}
    return marked.get(token[0], token)


def _number(value: float, sections: list[list[str]]) -> str:
    tokens, sign = _section_for(value, sections)
    general = str(abs(value)) if isinstance(value, int) else f"{abs(value):.15g}"
    number = Decimal(general).scaleb(2 * tokens.count("%"), _EXACT)
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        words = (general if t.lower() in ("general", "@") else _literal(t) for t in tokens)
        return sign + "".join(words).strip()
    first = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    stop = places[-1] + 1
    while tokens[stop : stop + 1] == [","]:  # A closing comma counts in thousands.
        number, stop = number.scaleb(-3, _EXACT), stop + 1
    pattern = tokens[first : places[-1] + 1]
    if fraction := re.search(r"\?/(\d+|\?+)", "".join(tokens)):
        digits = _fraction(number, fraction[1], is_mixed=" " in map(_literal, pattern))
        stop = max(stop, tokens.index("/") + 1 + len(fraction[1])) if "/" in tokens else stop
    elif any(token.lower() in ("e+", "e-") for token in pattern):
        decimals = re.search(r"\.([0#]*)", "".join(pattern))
        digits = f"{float(number):.{len(decimals[1]) if decimals else 0}E}"
    else:
        digits = _decimal(number, pattern)
    before, after = ("".join(map(_literal, part)) for part in (tokens[:first], tokens[stop:]))
    return sign + " ".join(f"{before}{digits}{after}".split())


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], str]:
    """A section for negative numbers writes its own sign."""
    sign = "-" if value < 0 else ""
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, test in zip(sections, conditions, strict=True):
            if not test or any(_COMPARE[mark](value, float(test[2])) for mark in test[1]):
                return tokens, sign
        return ["General"], sign
    if value < 0 and len(sections) > 1 and "@" not in sections[1]:
        # Red alone may mark it, and text has no colour.
        return sections[1], "" if re.search(
            r"[-(a-zA-Z]", "".join(map(_literal, sections[1]))
        ) else sign
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _decimal(number: Decimal, pattern: list[str]) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    whole, decimals = pattern[:point], [token for token in pattern[point:] if token in _DIGITS]
    rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    left, _, right = f"{rounded:f}".partition(".")
    left = left.lstrip("0").zfill(whole.count("0"))
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole:
        left = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", left)
    else:
        # Digits fill their places from the right, between marks such as a telephone number's.
        digits, parts = list(left), []
        for token in reversed(whole):
            parts.append(
                _literal(token) if token not in _DIGITS else digits.pop() if digits else ""
            )
        left = "".join(digits + parts[::-1])
    return f"{left}.{right}" if right else left


def _fraction(number: Decimal, below: str, *, is_mixed: bool) -> str:
    if below.strip("?0"):
        exact = Fraction(round(number * int(below)), int(below))
    else:
        exact = Fraction(number).limit_denominator(10 ** len(below) - 1)
    whole, part = divmod(exact, 1)
    return f"{whole} {part}" if is_mixed and whole and part else str(exact)


def _moment(value: date | time | timedelta, tokens: list[str]) -> str:
    codes = [token.lower() for token in tokens]
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}" if "[h" in "".join(codes) else str(minutes)
        return f"{clock}:{seconds:02}" if "ss" in codes else clock
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    fields = [index for index, code in enumerate(codes) if code[0] in "ymdhs"]
    letters = "".join(codes[index][0] for index in fields)
    # Excel orders a date of figures by the reader's country, so only ISO's order keeps its sense.
    if not fields or ({"y", "d"} <= set(letters) and not any("mmm" in code for code in codes)):
        return value.date().isoformat() if value.time() == time() else str(value)
    hour = (value.hour % 12 or 12) if {"am/pm", "a/p"} & set(codes) else value.hour
    numbers = {"m": value.month, "d": value.day, "h": hour, "s": value.second}
    parts = [
        f"{value:%p}" if code in ("am/pm", "a/p") else _literal(token)
        for token, code in zip(tokens, codes, strict=True)
    ]
    for place, index in enumerate(fields):
        letter, size = letters[place], len(codes[index])
        if letter == "y":
            parts[index] = f"{value:%Y}" if size > 2 else f"{value:%y}"
        elif size > 2 and letter in "md":
            code = {"m": "B", "d": "A"}[letter]
            parts[index] = value.strftime(f"%{code.lower() if size == 3 else code}")
        else:
            # "m" is the minute after an hour or before a second, and else the month.
            is_minute = letters[: place + 1].endswith("hm") or letters[place:].startswith("ms")
            parts[index] = str(value.minute if is_minute else numbers[letter]).zfill(size)
    return "".join(parts).strip()
