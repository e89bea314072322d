"""TBX termbases, of 2008 (`termEntry`) and of 2019 (`conceptEntry`)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from factwise.errors import file_error
from factwise.files.lines import InputFile
from factwise.files.xml_files import checked_xml
from factwise.knowledge.importers import statements
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Record, Skip

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ENTRIES = ("termentry", "conceptentry")
_TERM_SECTIONS = ("tig", "ntig", "termsec")
_GROUPS = ("langset", "langsec", *_TERM_SECTIONS)
_STATUS = ("administrativestatus", "normativeauthorization", "usagestatus", "status")
_REJECTED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")
_SHORT_TYPES = ("acronym", "abbreviation", "initialism", "shortform")
_BLOCK = 1 << 20


@dataclass
class _Term:
    text: str = ""
    status: str = ""
    kind: str = ""


@dataclass
class _Concept:
    terms: list[_Term] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)


def read_tbx(file: InputFile, options: Options) -> Iterator[Record]:
    from xml.etree.ElementTree import ParseError

    try:
        for entry in _entries(checked_xml(file, "TBX")):
            concept = _Concept()
            _collect(entry, concept, _Term())
            yield from _records(concept)
            entry.clear()
    except ParseError as error:  # Of namespaces, which the check does not look at.
        cause = f"not valid TBX ({error.msg}); export it again"
        raise file_error(file.path, cause, row=error.position[0]) from None


def _entries(content: bytes | str) -> Iterator["Element"]:
    from xml.etree.ElementTree import Element, XMLPullParser

    parser: XMLPullParser[Element] = XMLPullParser()
    for start in range(0, len(content) + _BLOCK, _BLOCK):
        parser.feed(content[start : start + _BLOCK]) if start < len(content) else parser.close()
        for *_, element in parser.read_events():
            if isinstance(element, Element) and _name(element).lower() in _ENTRIES:
                yield element


def _collect(parent: "Element", concept: _Concept, term: _Term) -> None:
    for element in parent:
        tag = _name(element).lower()
        # <descrip type="definition"> in one style is <basic:definition> in the other.
        name = element.get("type") or _name(element)
        if not statements.is_english(element.get(_LANGUAGE) or element.get("lang")):
            concept.skipped.append(statements.NOT_ENGLISH)
        elif tag in _GROUPS or tag.endswith("grp"):
            _collect(element, concept, _Term() if tag in _TERM_SECTIONS else term)
        elif not (text := " ".join("".join(element.itertext()).split())):
            continue
        elif tag == "term":
            term = _Term() if term.text else term
            term.text = text
            concept.terms.append(term)
        elif name.lower() == "definition":
            concept.definitions.append(text)
        elif name.lower() in _STATUS:
            term.status = "".join(text.lower().split())
        elif name.lower() == "termtype":
            term.kind = text.lower()
        else:
            concept.skipped.append(statements.unread("field", name))


def _records(concept: _Concept) -> Iterator[Record]:
    terms = [term for term in concept.terms if not term.status.startswith(_REJECTED)]
    yield from [Skip("a deprecated term")] * (len(concept.terms) - len(terms))
    yield from concept.skipped
    if not terms:
        yield from [Skip("a definition without a current English term")] * len(concept.definitions)
        return
    main = min(terms, key=lambda t: (t.kind in _SHORT_TYPES, not t.status.startswith("preferred")))
    yield from (statements.definition(main.text, text) for text in concept.definitions)
    yield from (statements.link(t.text, "Synonym", main.text) for t in terms if t is not main)
    if len(terms) == 1 and not concept.definitions:
        yield statements.LONE_NAME


def _name(element: "Element") -> str:
    return element.tag.rpartition("}")[2]
