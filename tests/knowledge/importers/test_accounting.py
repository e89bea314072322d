"""Every statement that is written into a file comes out as its fact, or is counted."""

import csv
import gzip
import html
import io
import json
from contextlib import suppress

import pytest
import rdflib
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from factwise import FactwiseError
from importing import SKOS, read, read_path, workbook

WORDS = st.sampled_from(["lid", "NO", "null", "café", "007", "a,b", 'inch"', "R&D", "it's", "x;y"])
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
# Each has a definition, or lacks one.
ENTRIES = st.lists(st.tuples(PHRASES, PHRASES | st.just("")), max_size=8).map(
    lambda entries: [("Wren", "our job"), *((f"T{n} {t}", d) for n, (t, d) in enumerate(entries))]
)
HEADER = ("term", "definition")


def delimited(entries, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows([HEADER, *entries])
    return out.getvalue()


def each(pattern, escape=str):
    return lambda entries: "".join(pattern.format(*map(escape, entry)) for entry in entries)


def records(entries):
    return [dict(zip(HEADER, entry, strict=True)) for entry in entries]


def turtle(entries):
    return SKOS + each("[] s:prefLabel {} ; s:definition {} .\n", json.dumps)(entries)


TBX_ENTRY = (
    '<termEntry><descrip type="definition">{1}</descrip><tig><term>{0}</term></tig></termEntry>'
)
WRITERS = {
    "a.csv": delimited,
    "a.tsv": lambda entries: delimited(entries, "\t"),
    "a.xlsx": lambda entries: workbook([HEADER, *entries]),
    "a.jsonl": lambda entries: "\n".join(map(json.dumps, records(entries))),
    "list.json": lambda entries: json.dumps(records(entries), indent=1),
    "keys.json": lambda entries: json.dumps(dict(entries)),
    "list.yml": lambda entries: yaml.safe_dump(records(entries), width=20),
    "keys.yml": lambda entries: yaml.safe_dump(dict(entries), sort_keys=False),
    "table.md": lambda entries: "|term|definition|\n|-|-|\n" + each("|{}|{}|\n")(entries),
    "headings.md": lambda entries: "# Glossary\n" + each("## {}\n{}\n\n")(entries),
    "items.md": each("- **{}**: {}\n"),
    "list.html": lambda entries: f"<dl>{each('<dt>{}</dt><dd>{}</dd>', html.escape)(entries)}</dl>",
    "a.tbx": lambda entries: f"<martif>{each(TBX_ENTRY, html.escape)(entries)}</martif>",
    "a.ttl": turtle,
    "a.rdf": lambda entries: rdflib.Graph().parse(data=turtle(entries)).serialize(format="xml"),
    "a.obo": each('[Term]\nid: {0}\nname: {0}\ndef: "{1}" []\n', lambda s: s.replace('"', '\\"')),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=20)
@given(entries=ENTRIES)
def test_glossaries(name, entries):
    facts, skipped, _ = read(name, WRITERS[name](entries))
    assert sorted(facts) == sorted(f"{term}: {text}" for term, text in entries if text)
    assert len(facts) + skipped.total() == len(entries)


@given(st.lists(PHRASES.map("A {} is here.".format) | st.sampled_from(["", "***", "# Ours"])))
def test_text(lines):
    facts, skipped, _ = read("a.txt", "\n".join(["A lid.", *lines]), format="text")
    assert facts[1:] == [line for line in lines if line.startswith("A")]
    assert len(facts) + skipped.total() == 1 + sum(map(bool, lines))


CLAUSES = ["is_a: {}", "disjoint_from: {}", "relationship: part_of {}", "relationship: R:1 {}"]
CLAUSES += [
    "xref: {}",
    "intersection_of: {}",
    'synonym: "s{}" NARROW []',
    'def: "d{}" []',
    "def: {}",
]
IDS = st.integers(0, 4)


@given(
    st.lists(
        st.tuples(
            IDS, st.booleans(), st.lists(st.tuples(st.sampled_from(CLAUSES), IDS), min_size=1)
        )
    )
)
def test_obo_with_repeated_ids_and_missing_names(stanzas):
    content = "[Term]\nid: 9\nname: top\nxref: x\n"
    for id_, is_named, clauses in stanzas:
        content += f"[Term]\nid: {id_}\n" + f"name: n{id_}\n" * is_named
        content += "".join(f"{clause.format(target)}\n" for clause, target in clauses)
    facts, skipped, _ = read("a.obo", content)
    assert len(facts) + skipped.total() == 1 + sum(len(clauses) for *_, clauses in stanzas)


PROPERTIES = ["s:broader :c{}", "s:narrower :c{}", "s:related :c{}", "s:exactMatch :c{}", ':x "{}"']
PROPERTIES += [
    's:altLabel "a{}"@en',
    's:altLabel "a{}"@fr',
    's:definition "d{}"',
    "xl:altLabel :l{}",
]


@given(st.sets(st.tuples(IDS, st.sampled_from(PROPERTIES), IDS)))
def test_skos_with_links_to_unnamed_concepts(triples):
    content = SKOS + "".join(f':c{n} s:prefLabel "n{n}" ; s:altLabel "m{n}" .\n' for n in range(3))
    content += "".join(f":c{one} {pattern.format(other)} .\n" for one, pattern, other in triples)
    facts, skipped, _ = read("a.ttl", content)
    assert len(facts) + skipped.total() == 3 + len(triples)


CONCEPTS = st.sampled_from(
    ["/c/en/lid", "/c/en/top/n", "/c/fr/lid", "/c/en/", "/c/en/" + "a" * 2_000]
)
NAMES = st.sampled_from(["/s/resource/verbosity", "/s/contributor/omcs/a", "/s/resource/wordnet"])


@given(st.lists(st.tuples(CONCEPTS, CONCEPTS, st.lists(NAMES)), min_size=1))
def test_conceptnet(edges):
    lines = [
        f"/a/[x]\t/r/IsA\t{start}\t{end}\t"
        + json.dumps({"sources": [{"contributor": n} for n in names]})
        for start, end, names in edges
    ]
    facts, skipped, _ = read("a.csv", "\n".join(lines))
    assert len(facts) + skipped.total() == len(edges)


@given(st.lists(st.sampled_from(["@", "@i", "!", "+", "%p", "#m", "&"]), max_size=9))
def test_wordnet(tmp_path_factory, symbols):
    folder = tmp_path_factory.mktemp("wordnet")
    pointers = "".join(f"{symbol} 00000002 n 0101 " for symbol in symbols)
    nouns = (
        f"00000001 05 n 01 lid 0 {len(symbols):03} {pointers}| a\n00000002 05 n 01 top 0 000 | b\n"
    )
    for ending in ("noun", "verb", "adj", "adv"):
        (folder / f"data.{ending}").write_text(nouns if ending == "noun" else "")
    facts, skipped, _ = read_path(folder)
    assert len(facts) + skipped.total() == len(symbols) + 2


PIECES = st.sampled_from(
    [*"\"'\n\t,:|*#<>[]{}&!\\-\0", "\\ud800", "&a ", "*a", "<<: ", "<dt>", ": "]
)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), PIECES), max_size=4),
    zipped=st.booleans(),
)
def test_a_damaged_file_raises_nothing_but_the_one_error(name, edits, zipped):
    content = WRITERS[name]([("Wren", "our job"), ("Owl (OW)", "its heir")])
    content = content if isinstance(content, bytes) else content.encode()
    for share, length, piece in edits:
        place = int(share * len(content))
        content = content[:place] + piece.encode() + content[place + length :]
    with suppress(FactwiseError):
        facts = read(name, gzip.compress(content) if zipped else content).facts
        assert all(fact.strip().encode() and "\0" not in fact for fact in facts)
