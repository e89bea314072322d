"""The units that texts commonly use, by what they measure. Pint converts between them."""

from functools import cache
from typing import Any, NamedTuple

# Pint's name, then other spellings. Pint alone would take "in", "a" and "at" for units.
_UNITS = {
    "duration": """millisecond ms | second s sec | minute min | hour h hr | day d night | week wk
        | fortnight | month mo | year yr""",
    "mass": """microgram mcg ug µg | milligram mg | gram g gramme | kilogram kg kilo | tonne t ton
        | pound lb | ounce oz | stone""",
    "length": """millimeter mm millimetre | centimeter cm centimetre | meter m metre
        | kilometer km kilometre | inch inche | foot ft feet | yard yd | mile mi""",
    "volume": """microliter microlitre µl ul | milliliter ml millilitre cc | centiliter cl
        | liter l litre | gallon gal | pint""",
    "data": "byte | kilobyte kb | megabyte mb | gigabyte gb | terabyte tb | MiB mib | GiB gib",
    "temperature": "degC °c celsius c | degF °f fahrenheit f",
    "speed": "kph km/h kmh | mph | meter_per_second m/s | knot",
    "power": "watt w | kilowatt kw | megawatt mw",
    "energy": "kWh kwh | MWh mwh | kilocalorie kcal calorie",
    "pressure": "bar | psi | kilopascal kpa",
    "area": "hectare ha | acre",
    "share": "percent % pct",
}
_CURRENCIES = {
    "dollars": "$ usd dollar buck",
    "euros": "€ eur euro",
    "sterling": "£ gbp quid",
    "yen": "¥ jpy yen",
}


class Unit(NamedTuple):
    """Amounts compare if their units are of one kind."""

    kind: str
    name: str


_SPELLED = {
    spelling: Unit(kind, unit.split()[0])
    for kind, units in _UNITS.items()
    for unit in units.split("|")
    for spelling in unit.split()
} | {spelling: Unit(kind, kind) for kind, own in _CURRENCIES.items() for spelling in own.split()}


def unit_named(word: str) -> Unit | None:
    word = word.lower()
    return _SPELLED.get(word) or (_SPELLED.get(word.removesuffix("s")) if len(word) > 2 else None)


def converted(value: float, unit: str, to: str) -> float:
    return value if unit == to else float(_registry().Quantity(value, unit).to(to).magnitude)


@cache
def _registry() -> Any:
    import pint  # It takes most of a second, and most comparisons are in one unit.

    return pint.UnitRegistry()
