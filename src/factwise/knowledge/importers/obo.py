"""OBO ontologies: definitions, synonyms with their scope, and the links between terms."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factwise.errors import file_error
from factwise.files.lines import InputFile
from factwise.knowledge.importers import statements
from factwise.knowledge.importers.obo_syntax import Clause, Stanza, comment, plain, quoted, stanzas
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import RELATION_WORDS, relation_name

_LINK_TAGS = {"is_a": "IsA", "disjoint_from": "DistinctFrom", "equivalent_to": "Synonym"}
_RELATION_TAGS = ("relationship", "property_value")
# Ontologies use these by id, and leave their names to the Relation Ontology.
_SHARED_RELATIONS = {"RO:0002604": "Antonym", "BFO:0000050": "PartOf", "BFO:0000051": "has part"}
_NOT_OUTRIGHT = re.compile(r'\{[^}]{0,500}(?:gci_|cardinality="0"|all_only="true")', re.IGNORECASE)


class _Names(NamedTuple):
    """The names that each id has been given."""

    terms: dict[str, list[str]]
    relations: dict[str, str]
    used: set[str]


def read_obo(file: InputFile, options: Options) -> Iterator[Record]:
    names = _Names({}, dict(_SHARED_RELATIONS), set())
    # A link waits for the end of the file, as a term may come before the one that it points to.
    waiting: list[tuple[str, str, Clause]] = []
    for stanza in stanzas(file):
        id_, name = stanza.first("id"), stanza.first("name")
        if stanza.kind != "term":
            if name:
                names.relations.setdefault(id_, name)
            yield statements.unread("stanza", stanza.kind)
        elif stanza.first("is_obsolete").lower() == "true":
            yield statements.OBSOLETE
        else:
            if name and name not in names.terms.setdefault(id_, [])[:2]:
                names.terms[id_].append(name)
            for clause in _statements(stanza):
                if name and clause.tag not in (*_LINK_TAGS, *_RELATION_TAGS):
                    yield _record(file.path, name, clause, names)
                else:
                    waiting.append((id_, name, clause))
    if not any(names.terms.values()):
        raise file_error(file.path, "holds no current [Term] with a name; is it an OBO file?")
    for id_, name, clause in waiting:
        # A stanza that repeats an id adds to that term.
        own = [name] if name else names.terms.get(id_, []) if id_ else []
        if len(own) == 1:
            yield _record(file.path, own[0], clause, names)
        else:
            yield Skip("a term without a name")
    for own in names.terms.values():
        yield from (statements.LONE_NAME for name in own if name not in names.used)


def _statements(stanza: Stanza) -> Iterator[Clause]:
    naming = {"id", "name", "is_obsolete"}
    for clause in stanza.clauses:
        if clause.tag in naming:
            naming.remove(clause.tag)
        else:
            yield clause


def _record(path: Path, name: str, clause: Clause, names: _Names) -> Record:
    names.used.add(name)
    if clause.tag in _LINK_TAGS or clause.tag in _RELATION_TAGS:
        return _link(name, clause, names)
    if clause.tag == "def":
        text = quoted(clause.value)
        return statements.definition(name, text[0]) if text else Skip("a def that is not in quotes")
    if not clause.tag.endswith("synonym"):
        return statements.unread("tag", clause.tag)
    if not (text := quoted(clause.value)):
        cause = "a synonym must stand in quotes, before its scope; is the line cut off?"
        raise file_error(path, cause, row=clause.row)
    scope = text[1] or clause.tag.partition("_")[0].upper()  # OBO 1.0 has "exact_synonym".
    if scope == "BROAD":
        return statements.link(name, "IsA", text[0])
    relation = {"EXACT": "Synonym", "NARROW": "IsA"}.get(scope, "RelatedTo")
    return statements.link(text[0], relation, name)


def _link(name: str, clause: Clause, names: _Names) -> Record:
    # A term from another ontology is named only in the comment.
    target, remark = plain(clause.value), comment(clause.value)
    relation = _LINK_TAGS.get(clause.tag, "")
    if not relation:
        id_, target = [*target.split(maxsplit=1), "", ""][:2]
        if clause.tag == "property_value" and target not in names.terms:
            return statements.unread("tag", clause.tag)
        words = names.relations.get(id_) or ("" if ":" in id_ else id_)
        if not (relation := _relation(words)):
            return Skip("a link of an unnamed kind")
        remark = remark.removeprefix(f"{RELATION_WORDS.get(relation, words)} ")
        remark = re.sub(r"^(?:is opposite of|part of) ", "", remark)
    if _NOT_OUTRIGHT.search(clause.value):
        return Skip("a link that holds only under a condition")
    others = (target and names.terms.get(target)) or [remark]
    if len(others) > 1 and remark not in others:
        return Skip("a link to an id that two terms share")
    if not (other := remark if len(others) > 1 else others[0]):
        return Skip("unnamed parent" if relation == "IsA" else "a link to an unnamed term")
    names.used.add(other)
    return statements.link(name, relation, other)


def _relation(words: str) -> str:
    """ "is_opposite_of" is `Antonym`. "located_in" is read as "is located in"."""
    name = relation_name(words[:200])
    for spelling in (name, name.removeprefix("is ")):
        if (known := relation_name(spelling)) in RELATION_WORDS:
            return known
    lacks_verb = re.fullmatch(
        r"(?!is |ha[sd] |can |may )\w*[^s ]( \w+)* (of|to|in|by|with|from)", name
    )
    return f"is {name}" if lacks_verb else name
