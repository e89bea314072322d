import json

import pytest

from factwise import FactwiseError
from importing import RDF, SKOS, read, read_path


def obo(*clauses, more=""):
    return "\n".join(
        ["[Term]\nid: A:1\nname: rough", *clauses, "[Term]\nid: A:2\nname: smooth", more]
    )


@pytest.mark.parametrize(
    ("clause", "fact"),
    [
        ("relationship: is_opposite_of A:2 ! smooth", "rough is the opposite of smooth"),
        ("relationship: RO:0002604 A:2", "rough is the opposite of smooth"),
        ("property_value: RO:0002604 A:2", "rough is the opposite of smooth"),
        ("relationship: BFO:0000050 B:9 ! part of bark", "rough is part of bark"),
        ('relationship: R:7 A:2 {source="x"}', "rough wears down to smooth"),
        ("relationship: located_in A:2", "rough is located in smooth"),
        ("disjoint_from: A:2", "rough is not smooth"),
        ('def: "Not \\"even\\"." [url:a "b"]', 'rough: Not "even".'),
        ('def: "A "coarse" [sic] feel." []', 'rough: A "coarse" [sic] feel.'),
        ('synonym: "2" grit" EXACT []', '2" grit means rough'),
        ('synonym: "the "bad" side" exact abbreviation [a "b"]', 'the "bad" side means rough'),
        ('exact_synonym: "coarse"', "coarse means rough"),
    ],
)
def test_an_obo_clause_is_read_whole(clause, fact):
    assert read("a.obo", obo(clause, more="[Typedef]\nid: R:7\nname: wears down to")).facts == [
        fact
    ]


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        ("xref: W:1", "the tag 'xref'"),
        ("name: coarse", "the tag 'name'"),
        ("relationship: R:8 A:2", "a link of an unnamed kind"),
        ("relationship: part_of B:9", "a link to an unnamed term"),
        (
            'relationship: has_part A:2 {cardinality="0"}',
            "a link that holds only under a condition",
        ),
    ],
)
def test_an_obo_clause_that_is_not_read_is_counted(clause, reason):
    facts, skipped, _ = read("a.obo", obo(clause, "is_a: A:2"))
    assert (facts, skipped) == (["rough is a kind of smooth"], {reason: 1})


def test_a_repeated_id_adds_to_its_term_and_never_renames_it():
    assert read("a.obo", obo(more="[Term]\nid: A:1\nis_a: A:2")).facts == [
        "rough is a kind of smooth"
    ]
    clash = read("a.obo", obo("is_a: A:2", more="[Term]\nid: A:2\nname: wet"))
    assert not clash.facts
    assert clash.skipped["a link to an id that two terms share"] == 1


def test_a_synonym_whose_end_is_unclear_names_its_row():
    with pytest.raises(FactwiseError, match="row 4: a synonym"):
        read("a.obo", obo('synonym: "2" grit paper EXACT []'))


def test_skos_xl_labels_and_definitions():
    content = f"""{SKOS}
    :a xl:prefLabel [xl:literalForm "pulse"@en-GB], [xl:literalForm "Puls"@de] ;
       xl:altLabel :l ; s:definition "a dried seed"@en ; s:scopeNote "Not beats." .
    :l a xl:Label ; xl:literalForm "legume" ."""
    facts, skipped, _ = read("a.ttl", content)
    assert facts == ["legume means pulse", "pulse: a dried seed"]
    assert skipped == {"not English": 1, "the property 'scopeNote'": 1}


def test_broader_is_a_kind_only_if_the_user_says_so():
    content = SKOS + ':a s:prefLabel "ovens" ; s:broader :b . :b s:prefLabel "baking" .'
    assert read("a.ttl", content).facts == ["ovens is related to baking"]
    assert read("a.ttl", content, broader_is_kind=True).facts == ["ovens is a kind of baking"]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "windows-1252", "UTF-8"])
def test_rdf_xml_is_read_in_the_encoding_that_it_declares(encoding):
    start = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE r [<!ENTITY b "bé">]>'
    content = (start + RDF.format("&b;ret")).encode(encoding)
    assert read("a.xml", content).facts == ["béret means hat"]


def test_an_edge_from_verbosity_is_dropped_however_many_contributed():
    names = ["/s/resource/verbosity", "/s/contributor/omcs/a", "/s/contributor/omcs/b"]
    details = json.dumps({"sources": [{"contributor": name} for name in names]})
    facts, skipped, _ = read("a.csv", f"/a/[x]\t/r/IsA\t/c/en/a\t/c/en/b\t{details}\n")
    assert (facts, skipped.total()) == ([], 1)


def test_every_clause_of_a_real_ontology_is_accounted_for(data):
    path = data / "kb/domain/symp.obo"
    stanzas = path.read_text().strip().split("\n\n")[1:]
    expected = sum(
        1 if "is_obsolete: true" in text or "[Typedef]" in text else text.count("\n") - 2
        for text in stanzas
    )
    facts, skipped, _ = read_path(path)
    assert len(facts) + skipped.total() == expected
