"""One statement of a glossary or an ontology, as a fact or as the reason why it is none."""

import re
from collections.abc import Iterable, Iterator

from factwise.errors import FactwiseError, excerpt
from factwise.knowledge.records import Entry, Record, Skip
from factwise.knowledge.wording import definition_entry, triple_entry
from factwise.text.checks import MAX_FACT_CHARACTERS, checked_fact

MAX_STATEMENT_CHARACTERS = 10_000_000
NOT_ENGLISH = Skip("not English")
OBSOLETE = Skip("obsolete")
LONE_NAME = Skip("a term of which nothing is said")
TOO_LONG = Skip(f"longer than {MAX_FACT_CHARACTERS:,} characters")

NAMES_A_GLOSSARY = re.compile(
    r"glossar|terminolog|definitions|acronyms|abbreviations|vocabular|jargon|dictionar|lexicon"
    r"|(?:^|[-_]|\b(?:key|common|defined|our|of) )(?:terms|words)\b(?![- _](?:of|and.c|& c))",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"(.{1,100}?) \(([^()]{2,100})\)")


def link(subject: str, relation: str, object_: str) -> Record:
    if len(subject) + len(object_) > MAX_FACT_CHARACTERS:
        return TOO_LONG
    if not subject.strip() or not object_.strip():
        return Skip("an empty term")
    if subject.casefold().split() == object_.casefold().split():
        return Skip("the same term twice")
    return storable(triple_entry(subject, relation, object_))


def definition(term: str, text: str) -> Record:
    if not term.strip() or not text.strip():
        return Skip("no definition" if term.strip() else "no term")
    return storable(definition_entry(term, text))


def glossary_entry(term: str, texts: Iterable[str]) -> Iterator[Record]:
    """As people write it: "Paid time off (PTO)" also says what the acronym means."""
    if match := _BRACKETED.fullmatch(term := " ".join(term.split())):
        for short, long in (match.groups(), match.groups()[::-1]):
            if _abbreviates(short, long):
                term = match[1]
                yield link(short, "Synonym", long)
    for text in texts:
        yield definition(term, text)


def storable(entry: Entry) -> Record:
    """Such files are often another team's work, so one odd statement does not stop the rest."""
    if len(entry.text) > MAX_FACT_CHARACTERS:
        return TOO_LONG
    try:
        checked_fact(entry.text)
    except FactwiseError:
        return Skip("text that cannot be stored")
    return entry


def unread(kind: str, name: str) -> Skip:
    return Skip(f"the {kind} {excerpt(name, 40)}")


def is_english(language: str | None) -> bool:
    return re.split("[-_]", (language or "en").lower())[0] in ("en", "eng", "english")


def _abbreviates(short: str, long: str) -> bool:
    """Not so "Bucket (AWS)", where the brackets tell the sense."""
    if " " in short or sum(map(str.isupper, short)) < 2 or len(short) >= len(long):
        return False
    letters = iter(long.lower())
    initials = filter(str.isalpha, short.removesuffix("s").lower())
    return short[0].lower() == long[0].lower() and all(letter in letters for letter in initials)
