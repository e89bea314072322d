"""SKOS thesauri, with plain or SKOS-XL labels. Each triple of the file is read or counted."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from factwise.errors import FactwiseError, file_error, needs_extra
from factwise.files.lines import InputFile
from factwise.files.streams import check_expansion
from factwise.files.xml_files import checked_xml
from factwise.knowledge.importers import statements
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Record, Skip

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
# These hold the text of a label or a definition that is a resource of its own.
_TEXT_OF = (f"{_XL}literalForm", f"{_RDF}value")
_LINKS = ("broader", "narrower", "related")
_STARTS_AS_XML = re.compile(r"\s*<(?:[?!]|\w+:RDF\b|[\w:]+\s+xmlns)")

Graph = dict[Any, dict[str, list[Any]]]
"""Each subject's objects, by predicate."""


def read_skos(file: InputFile, options: Options) -> Iterator[Record]:
    graph = _parse(file, options.suffix)
    thesaurus = _Thesaurus(graph, "IsA" if options.broader_is_kind else "RelatedTo")
    if not thesaurus.labels:
        raise file_error(file.path, "holds no skos:prefLabel; is it a SKOS file?")
    return thesaurus.records()


class _Thesaurus:
    def __init__(self, graph: Graph, broader: str) -> None:
        self._graph, self._broader = graph, broader
        self._read: set[Any] = set()  # Resources whose text was taken, and concepts in a link.
        self.labels = {node: found for node in graph if (found := self._texts(node, "prefLabel"))}
        self._names = {
            node: min(english)
            for node, labels in self.labels.items()
            if (english := [str(label) for label in labels if _is_english(label)])
            and not self._is_obsolete(node)
        }

    def records(self) -> Iterator[Record]:
        concepts = sorted(self.labels, key=str)
        described = set()
        for concept in concepts:
            if concept not in self._names:
                yield statements.OBSOLETE if self._is_obsolete(concept) else statements.NOT_ENGLISH
            for record in self._descriptions(concept) if concept in self._names else ():
                described.add(concept)
                yield record
        for node in sorted(self._graph, key=str):
            yield from self._links(node)
        for node in self._graph:
            yield from self._unread(node)
        lone = self._names.keys() - described - self._read
        yield from [statements.LONE_NAME] * len(lone)

    def _descriptions(self, concept: Any) -> Iterator[Record]:
        name = self._names[concept]
        # SKOS-XL files often give each label in both ways.
        preferred = [label for label in self.labels[concept] if str(label) != name]
        for label in sorted([*preferred, *self._texts(concept, "altLabel")], key=str):
            is_english = _is_english(label)
            yield statements.link(str(label), "Synonym", name) if is_english else _unusable(label)
        for text in self._texts(concept, "definition"):
            yield statements.definition(name, str(text)) if _is_english(text) else _unusable(text)

    def _links(self, node: Any) -> Iterator[Record]:
        for kind in _LINKS:
            for other in sorted(self._graph[node].get(_SKOS + kind, ()), key=str):
                if node not in self._names or other not in self._names:
                    yield Skip("a link to a concept that is obsolete or has no English name")
                    continue
                self._read |= {node, other}
                is_turned = str(other) < str(node) if kind == "related" else kind == "narrower"
                first, second = (other, node) if is_turned else (node, other)
                relation = "RelatedTo" if kind == "related" else self._broader
                yield statements.link(self._names[first], relation, self._names[second])

    def _unread(self, node: Any) -> Iterator[Record]:
        if node in self.labels and node not in self._names:
            return  # Counted once, as a whole.
        read = {f"{_RDF}type", *(_SKOS + kind for kind in _LINKS)}
        if node in self._names:
            kinds = ("prefLabel", "altLabel", "definition")
            read |= {space + kind for space in (_SKOS, _XL) for kind in kinds}
        elif node in self._read:
            read |= {*_TEXT_OF}
        for predicate, objects in self._graph[node].items():
            if predicate not in read:
                yield from [statements.unread("property", re.split("[#/]", predicate)[-1])] * len(
                    objects
                )

    def _texts(self, node: Any, kind: str) -> list[Any]:
        texts = []
        for value in [v for space in (_SKOS, _XL) for v in self._graph[node].get(space + kind, ())]:
            held = [text for p in _TEXT_OF for text in self._graph.get(value, {}).get(p, ())]
            self._read |= {value} if held else set()
            texts += held or [value]
        return texts

    def _is_obsolete(self, node: Any) -> bool:
        return any(str(value) in ("true", "1") for value in self._graph[node].get(_DEPRECATED, ()))


def _is_english(value: Any) -> bool:
    """Only a literal has a language, even if that is `None`."""
    return hasattr(value, "language") and statements.is_english(value.language)


def _unusable(value: Any) -> Skip:
    is_literal = hasattr(value, "language")
    return statements.NOT_ENGLISH if is_literal else Skip("a label or definition without its text")


def _parse(file: InputFile, suffix: str) -> Graph:
    with needs_extra("reading SKOS"):
        import rdflib

    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # It warns of each odd URI.
    # No JSON-LD: reading it may fetch its context from the network.
    is_xml = _STARTS_AS_XML.match(file.head_text(1_000).replace("\0", "").lstrip("\ufffd"))
    content = checked_xml(file, "RDF/XML") if is_xml else re.sub(r"\r\n?", "\n", file.text())
    graph: Graph = defaultdict(lambda: defaultdict(list))
    expanded = 0

    class Collector(rdflib.Graph):
        """rdflib's own store takes several times the room, and has no limit."""

        def add(self, triple: Any) -> Any:
            nonlocal expanded
            expanded += sum(map(len, triple))
            check_expansion(file.path, expanded, len(content), "shorten its prefixes")
            graph[triple[0]][str(triple[1])].append(triple[2])

    syntax = "xml" if is_xml else "nt" if suffix == ".nt" else "turtle"
    try:
        if isinstance(content, bytes):
            Collector().parse(source=io.BytesIO(content), format=syntax, publicID="file:///")
        else:
            Collector().parse(data=content, format=syntax)
    except FactwiseError:
        raise
    except Exception as error:  # Its parsers share no exception, and raise IndexError at a cut.
        line = re.search(r"(?:line |:)(\d{1,9})", str(error))
        last = content.rstrip().count("\n") + 1 if isinstance(content, str) else None
        cause = f"not valid {'RDF/XML' if is_xml else 'Turtle'}; is the file cut off?"
        raise file_error(file.path, cause, row=int(line[1]) if line else last) from None
    return dict(graph)
