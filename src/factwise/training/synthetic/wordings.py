"""Wordings and sentence frames, and filling their slots while tracking where the terms land."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, get_args

from factwise.knowledge.wording import RELATION_WORDS
from factwise.text.terms import term_key

Relation = Literal["same", "narrower", "place", "opposite", "nothing"]
"""What a wording says of its term {a}, against its term {b}."""

SET_ASIDE_EVERY = 5
_SLOT = re.compile(r"\{(an )?(\w+)('s)?\}")

_CHOICE = re.compile(r"<([^<>]*)>")
_RULE = re.compile(r"@(\w+)")


class Filled(NamedTuple):
    """A text, and the characters that each named term takes up in it."""

    text: str
    places: Mapping[str, list[range]]


@cache
def wordings(relation: Relation, *, set_aside: bool) -> list[str]:
    lines = section("wordings.txt", relation)
    chosen = [line for n, line in enumerate(lines, 1) if (n % SET_ASIDE_EVERY == 0) == set_aside]
    if relation == "nothing" and not set_aside:
        # Importers write these too, and those that no other section lists decide nothing.
        listed = {line for lines in _sections("wordings.txt").values() for line in lines}
        chosen += [
            line
            for words in RELATION_WORDS.values()
            if (line := f"{{a}} {words} {{b}}") not in listed
        ]
    return chosen


def composed(relation: Relation, random: Random) -> str:
    """One of the grammar's wordings, and never one that is set aside."""

    def expanded(name: str) -> str:
        line, choices = random.choice(section("grammar.txt", name)), 1
        while choices:
            line, choices = _CHOICE.subn(lambda found: random.choice(found[1].split("|")), line)
        return _RULE.sub(lambda found: expanded(found[1]), line)

    while True:
        wording = re.sub(r"\ba (?=[aeio])", "an ", " ".join(expanded(relation).split()))
        if bare(wording) not in _bare_set_aside():
            return wording


def bare(wording: str) -> str:
    """Without what only makes a variant of a wording: articles, number, the terms' order."""
    return re.sub(r"(the )?\{(an )?[ab]('s)?\}", "{}", wording)


@cache
def _bare_set_aside() -> set[str]:
    return {bare(line) for own in get_args(Relation) for line in wordings(own, set_aside=True)}


def section(file: str, name: str) -> list[str]:
    return _sections(file)[name]


def fill(template: str, terms: Mapping[str, str], other: Callable[[str], str]) -> Filled:
    """`other` gives the text for a slot that is not a term's."""
    text, done = "", 0
    places: dict[str, list[range]] = {name: [] for name in terms}
    for slot in _SLOT.finditer(template):
        article, name, is_plural = slot.groups()
        text, done = text + template[done : slot.start()], slot.end()
        if name not in terms:
            text += other(name)
            continue
        term = plural(terms[name]) if is_plural else terms[name]
        text += f"{article_for(term)} " if article else ""
        places[name].append(range(len(text), len(text) + len(term)))
        text += term
    return Filled(text + template[done:], places)


def article_for(term: str) -> str:
    return "an" if term[0].lower() in "aeiou" else "a"


def plural(term: str) -> str:
    """The plural, if retrieval would still take it for the same term."""
    if term.endswith("y") and term[-2:-1] not in "aeiou":
        form = f"{term[:-1]}ies"
    else:
        form = term + ("es" if term.endswith(("x", "z", "ch", "sh", "ss")) else "s")
    inflected = term.endswith(("s", "ing", "ed")) and not term.endswith("ss")
    return form if not inflected and term_key(form) == term_key(term) else term


@cache
def _sections(file: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections
