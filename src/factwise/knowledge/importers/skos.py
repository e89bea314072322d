"""SKOS thesauri: preferred and alternative labels, broader, narrower and related."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from factwise.errors import FactwiseError, file_error, needs_extra
from factwise.files.lines import plain_suffix, read_text
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import checked_triple

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.term import Node

# No JSON-LD: reading it may fetch its context from the network.
RDF_SYNTAXES = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}


def read_skos(path: Path) -> Iterator[Record]:
    graph = _parse(path)
    try:
        yield from _facts(graph)
    except FactwiseError as error:
        raise file_error(path, str(error)) from None


def _facts(graph: "Graph") -> Iterator[Record]:
    from rdflib import OWL, SKOS, Literal

    concepts = sorted(set(graph.subjects(SKOS.prefLabel)), key=str)
    if not concepts:
        raise FactwiseError("holds no skos:prefLabel; is it a SKOS file?")
    names: dict[Node, str] = {}
    for concept in concepts:
        preferred = sorted(
            str(label) for label in graph.objects(concept, SKOS.prefLabel) if _is_english(label)
        )
        if (concept, OWL.deprecated, Literal(True)) in graph:
            yield Skip("obsolete")
        elif not preferred:
            yield Skip("not English")
        else:
            names[concept] = preferred[0]
            for label in sorted([*preferred[1:], *graph.objects(concept, SKOS.altLabel)], key=str):
                yield (
                    checked_triple(str(label), "Synonym", preferred[0])
                    if _is_english(label)
                    else Skip("not English")
                )
    broader = {*graph.subject_objects(SKOS.broader)}
    broader |= {(narrow, broad) for broad, narrow in graph.subject_objects(SKOS.narrower)}
    related = {tuple(sorted(pair, key=str)) for pair in graph.subject_objects(SKOS.related)}
    for relation, pairs in (("IsA", broader), ("RelatedTo", related)):
        for one, other in sorted(pairs, key=str):
            if one in names and other in names:
                yield checked_triple(names[one], relation, names[other])
            else:
                yield Skip("a link to a concept that is obsolete or has no English name")


def _is_english(label: object) -> bool:
    return (getattr(label, "language", None) or "en").lower().partition("-")[0] == "en"


def _parse(path: Path) -> "Graph":
    with needs_extra("reading SKOS"):
        from rdflib import Graph

    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # It warns of each odd URI.
    text = read_text(path)
    is_xml = text.lstrip().startswith(("<?xml", "<rdf:", "<!"))
    syntax = "xml" if is_xml else "nt" if plain_suffix(path) == ".nt" else "turtle"
    try:
        return Graph().parse(data=text, format=syntax)
    except Exception as error:  # Its parsers share no exception, and raise IndexError at a cut.
        line = re.search(r"(?:line |:)(\d+)", str(error))
        row = int(line[1]) if line else text.rstrip().count("\n") + 1
        name = "RDF/XML" if is_xml else "Turtle"
        raise file_error(path, f"not valid {name}; is the file cut off?", row=row) from None
