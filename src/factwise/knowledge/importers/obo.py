"""OBO ontologies: names, synonyms with their scope, and is_a."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.lines import read_lines
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import checked_triple

# Read by hand: four tags are needed, and the OBO libraries follow imports or give no row numbers.
_TAGGED = re.compile(r"([\w-]+):(.*)")
_SYNONYM = re.compile(r'\s*"((?:[^"\\]|\\.)*)"\s*(EXACT|BROAD|NARROW|RELATED)?')
_BEFORE_COMMENT = re.compile(r"(?:\\.|(?!\s!|\s\{\w+=).)*")

Stanza = dict[str, list[tuple[int, str]]]
"""Each tag's rows and values."""


def read_obo(path: Path) -> Iterator[Record]:
    # Two passes, as a term may come before its parent.
    names = {_value(term, "id"): _value(term, "name") for term in _terms(path) if _is_current(term)}
    if not names:
        raise file_error(path, "holds no current [Term]; is it an OBO file?")
    for term in _terms(path):
        if not _is_current(term):
            yield Skip("obsolete")
        elif name := _value(term, "name"):
            yield from _facts(path, term, name, names)
        else:
            yield Skip("a term without a name")


def _facts(path: Path, term: Stanza, name: str, names: dict[str, str]) -> Iterator[Record]:
    for tag, values in term.items():
        for row, value in values:
            try:
                if tag == "is_a":
                    # A parent from another ontology is named only in the comment.
                    parent = names.get(_plain(value)) or value.partition(" ! ")[2].strip()
                    yield checked_triple(name, "IsA", parent) if parent else Skip("unnamed parent")
                elif tag.endswith("synonym"):
                    yield _synonym(name, tag, value)
            except FactwiseError as error:
                raise file_error(path, str(error), row=row) from None


def _synonym(name: str, tag: str, value: str) -> Record:
    if not (match := _SYNONYM.match(value)):
        raise FactwiseError("a synonym must stand in quotes; is the line cut off?")
    synonym = _unescaped(match[1])
    scope = match[2] or tag.partition("_")[0].upper()  # OBO 1.0 has "exact_synonym".
    if scope == "BROAD":
        return checked_triple(name, "IsA", synonym)
    return checked_triple(
        synonym, {"EXACT": "Synonym", "NARROW": "IsA"}.get(scope, "RelatedTo"), name
    )


def _terms(path: Path) -> Iterator[Stanza]:
    stanza: Stanza | None = None
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if line.startswith("[") and line.endswith("]"):
            if stanza:
                yield stanza
            stanza = defaultdict(list) if line.lower() == "[term]" else None
        elif match := _TAGGED.fullmatch(line):
            if stanza is not None:
                stanza[match[1].lower()].append((number, match[2]))
        elif line and not line.startswith("!"):
            cause = f"expected 'tag: value', not {excerpt(line)}; is the file cut off?"
            raise file_error(path, cause, row=number)
    if stanza:
        yield stanza


def _is_current(term: Stanza) -> bool:
    return _value(term, "is_obsolete").lower() != "true"


def _value(term: Stanza, tag: str) -> str:
    return _plain(term[tag][0][1]) if tag in term else ""


def _plain(value: str) -> str:
    match = _BEFORE_COMMENT.match(value)
    return _unescaped(match[0] if match else value)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nWt" else match[1], text).strip()
