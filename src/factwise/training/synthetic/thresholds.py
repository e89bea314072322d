"""Pairs that turn on how a quantity stands to a limit, in mixed units and wordings."""

from collections.abc import Callable
from datetime import date, timedelta
from random import Random

from factwise.training.synthetic.logic import CONTRADICTION, ENTAILMENT, NEUTRAL
from factwise.training.synthetic.statements import capitalised
from factwise.training.synthetic.wordings import section
from factwise.types import Pair

_FILE = "thresholds.txt"
# Each unit's size in the first, which is the smallest.
_UNITS: dict[str, dict[str, int]] = {
    "mass": {"{} g": 1, "{} kg": 1000},
    "load": {"{} kg": 1, "{} tonnes": 1000},
    "length": {"{} cm": 1, "{} metres": 100},
    "distance": {"{} m": 1, "{} km": 1000},
    "volume": {"{} ml": 1, "{} litres": 1000},
    "data": {"{} MB": 1, "{} GB": 1000},
    "minutes": {"{} minutes": 1, "{} hours": 60},
    "hours": {"{} hours": 1, "{} days": 24},
    "days": {"{} days": 1, "{} weeks": 7},
    "months": {"{} months": 1, "{} years": 12},
    "money": {"${}": 1, "${}k": 1000},
}
_PLAIN = {"share": "{}%", "count": "{}", "heat": "{} °C"}
_OPPOSITE = {ENTAILMENT: CONTRADICTION, CONTRADICTION: ENTAILMENT, NEUTRAL: NEUTRAL}

Wording = Callable[[int], str]


def threshold_scene(random: Random, name: str) -> list[Pair]:
    """One pair under a limit that it passes, one that it misses, and a fact on something else."""
    kind, premise, measure, thing, outcomes = random.choice(section(_FILE, "cases")).split(" | ")
    outcome, no_outcome, rule = outcomes.split(" / ")
    value, step, word = _scale(kind, random)
    side = "late" if kind in ("date", "clock") else "high"
    above = random.random() < 0.5
    strict = random.random() < 0.5
    bounds = section(
        _FILE, f"{side} {'above' if above else 'below'} {'strict' if strict else 'or at'}"
    )
    template, bound = random.choice(section(_FILE, "rules")), random.choice(bounds)
    denied = random.random() < 0.35
    stated = _stated(kind, value, word, random)
    texts = [
        capitalised(own.format(name=name, x=stated) + ".")
        for own in (premise, no_outcome if denied else outcome)
    ]
    pairs: list[Pair] = []
    for offset in (-1, 1, random.choice([-1, 0, 0, 1])):
        limit = value + offset * step * random.randint(1, 3)
        holds = not strict if limit == value else (value > limit) == above
        label = ENTAILMENT if holds else CONTRADICTION
        fact = template.format(
            thing=thing, measure=measure, bound=bound.format(word(limit)), rule=rule
        )
        if len(pairs) == 2 and offset:
            fact, label = (
                random.choice(section(_FILE, "idle")).format(
                    thing=thing, measure=measure, x=word(limit)
                ),
                NEUTRAL,
            )
        pairs.append(
            Pair(texts[0], texts[1], (capitalised(fact),), _OPPOSITE[label] if denied else label)
        )
    return pairs


def limit_scene(random: Random, name: str) -> list[Pair]:
    """As `threshold_scene`, but the fact only names the limit, and the claim passes judgement."""
    kind, premise, *choices = random.choice(section(_FILE, "limits")).split(" | ")
    limit, past, short, idle = (random.choice(own.split(" / ")) for own in choices)
    value, step, word = _scale(kind, random)
    claims_past = random.random() < 0.5
    first, second = (
        capitalised(own.format(name=name, x=_stated(kind, value, word, random)) + ".")
        for own in (premise, past if claims_past else short)
    )
    label = ENTAILMENT if claims_past else CONTRADICTION
    told = [(limit, -1, label), (limit, 1, _OPPOSITE[label])]
    told += [(idle, random.choice([-1, 1]), NEUTRAL)] * (random.random() < 0.6)
    return [
        Pair(first, second, (fact.format(name=name, y=word(value + side * gap)),), own)
        for fact, side, own in told
        for gap in [step * random.randint(1, 3)]
    ]


def _scale(kind: str, random: Random) -> tuple[int, int, Wording]:
    """A value, a step between limits, and how to word a value."""
    if kind == "date":
        year = random.choice(["", "", " %Y"])
        layout = random.choice(["{day} %B" + year, "%B {day}" + (year and f",{year}"), "%Y-%m-%d"])
        return random.randint(40, 320), random.choice([1, 4, 11]), lambda days: _day(days, layout)
    if kind == "clock":
        return 15 * random.randint(36, 72), random.choice([5, 15, 45]), lambda at: _time(at, random)
    if kind in _PLAIN:
        return random.randint(16, 80), random.choice([1, 2, 5]), _PLAIN[kind].format
    units = _UNITS["days" if kind == "gap" else kind]
    size = max(units.values())

    def word(amount: int) -> str:
        whole = [unit for unit, own in units.items() if 2 * amount % own == 0 and amount != own]
        unit = random.choice(whole)
        return unit.format(f"{amount / units[unit]:,g}")

    step = size // 2 if size % 2 == 0 else size
    return step * random.randint(4, 9) + random.choice([0, 0, step // 3]), step, word


def _stated(kind: str, value: int, word: Wording, random: Random) -> str:
    if kind != "gap":
        return word(value)
    first, layout = random.randint(1, 280), random.choice(["{day} %B", "%B {day}", "{day} %b"])
    return f"from {_day(first, layout)} to {_day(first + value, layout)}"


def _day(days: int, layout: str) -> str:
    day = date(2025, 1, 1) + timedelta(days)
    return day.strftime(layout.format(day=day.day))


def _time(minutes: int, random: Random) -> str:
    hour, minute = divmod(minutes, 60)
    if random.random() < 0.5:
        return f"{hour:02}:{minute:02}"
    return (
        f"{(hour - 1) % 12 + 1}{f':{minute:02}' if minute else ''} {'pm' if hour >= 12 else 'am'}"
    )
