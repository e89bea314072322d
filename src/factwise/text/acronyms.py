"""Glossary entries that spell out an acronym."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ENTRY = re.compile(
    r"([A-Z][A-Z0-9&]{1,7})(?: ?[:=] ?| [-–—] | (?:means|stands for|is short for) )(.+?)\.?"
)
_EXPANSION = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+){0,5}(?=$|[,;.]| \()")


class Entry(NamedTuple):
    acronym: str
    meaning: str


def entry_of(fact: str) -> Entry | None:
    return Entry(*match.groups()) if (match := _ENTRY.fullmatch(fact)) else None


def with_senses_joined(facts: Sequence[str]) -> list[str]:
    """Entries that spell one acronym out in different ways become one, which leaves it open.

    Read apart, each would be believed, whichever the text means.
    """
    senses: dict[str, dict[str, str]] = {}
    for fact in facts:
        entry = entry_of(fact)
        words = entry and _EXPANSION.match(entry.meaning)
        if entry and words and words[0][0].upper() == entry.acronym[0]:
            senses.setdefault(entry.acronym, {})[fact] = words[0].lower()
    joined = {
        fact: f"{acronym} is sometimes {' and sometimes '.join(dict.fromkeys(own.values()))}."
        for acronym, own in senses.items()
        if not all(min(own.values(), key=len) in other for other in own.values())
        for fact in own
    }
    return list(dict.fromkeys(joined.get(fact, fact) for fact in facts))
