import gzip
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from factwise import FactwiseError

EXAMPLES = Path(__file__).parents[3] / "examples"
CLEAN = "subject,relation,object\nnull,IsA,nan\n007,worksFor,the Crown\n"
FACTS = {"null is a kind of nan", "007 works for the Crown"}


def texts(kb):
    return {fact.text for fact in kb.search()}


def imported(kb, name, content, **options):
    path = kb.path.with_name(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return kb.import_file(path, **options)


def edge(relation, start, end, *contributors):
    details = json.dumps({"sources": [{"contributor": name} for name in contributors]})
    return f"/a/[{relation},{start},{end}]\t{relation}\t{start}\t{end}\t{details}\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,\n\n"),
        "Our terms, 2nd edition\n\n" + CLEAN,
        CLEAN.replace("subject,relation", "SUBJECT,Relation"),
        CLEAN.replace("IsA", "is_a").replace("worksFor", "works for"),
        CLEAN.replace("IsA", "is a"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_facts(kb, content):
    imported(kb, "table.csv", content)
    assert texts(kb) == FACTS


def test_a_workbook_gives_the_same_facts(kb, tmp_path):
    workbook = Workbook()
    for row in [["Our terms"], [], *(line.split(",") for line in CLEAN.splitlines())]:
        workbook.active.append(row)
    workbook.save(tmp_path / "table.xlsx")
    kb.import_file(tmp_path / "table.xlsx")
    assert texts(kb) == FACTS


def test_importing_twice_adds_nothing(kb):
    reports = [imported(kb, "table.csv", CLEAN + "lonely,IsA,\n") for _ in range(2)]
    assert [(r.added, r.present, r.skipped.total()) for r in reports] == [(2, 0, 1), (0, 2, 1)]
    assert {fact.source for fact in kb.search()} == {"table.csv"}


def test_other_columns_can_be_named(kb):
    imported(
        kb,
        "t.csv",
        "Code,Note,Sense\nOOS,x,sold out\n",
        columns={"term": "code", "definition": "Sense"},
    )
    assert texts(kb) == {"OOS: sold out"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", CLEAN + "cut,Is", "row 4: 2 cells"),
        ("t.csv", CLEAN + 'a,IsA,"cut', "row 4: a quoted cell"),
        ("t.csv", CLEAN.encode() + "a,IsA,café".encode("latin-1"), "row 4: not UTF-8"),
        ("t.csv", CLEAN.encode("utf-16"), "row 1: not UTF-8"),
        ("t.csv", "a,b\n1,2\n", "row 1: a column is missing"),
        ("t.csv", "term,definition,subject,relation,object\na,b,c,d,e\n", "could be read as"),
        ("t.csv", "term,meaning,description\na,b,c\n", "could each be the definition"),
        ("t.csv.gz", gzip.compress(CLEAN.encode() * 50, mtime=0)[:-12], "cut off"),
        ("t.jsonl", '{"text": "A wug is a bird."}\n{"text": "A z', "row 2: not valid JSON"),
        ("t.txt", "A wug is a bird.\n" + "x" * 2_001, "row 2: .*limit is 2,000"),
        ("t.ttl", (EXAMPLES / "thesaurus.ttl").read_text()[:-20], "row 5: not valid Turtle"),
        ("t.obo", '[Term]\nid: 1\nname: a\nsynonym: "cu', "row 4: a synonym"),
        ("t.xlsx", "not a zip", "not an xlsx workbook"),
        ("t.csv", edge("/r/IsA", "/c/en/a", "/c/en/b")[:-9], "row 1: not a ConceptNet edge"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_file_names_its_fault_and_adds_nothing(kb, name, content, message):
    with pytest.raises(FactwiseError, match=f"{name}.*{message}"):
        imported(kb, name, content)
    assert len(kb) == 0


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        (
            "notes.txt",
            {"Hermes is what we call the billing service.", "A hotfix is not a release."},
        ),
        ("facts.jsonl", {"Oxblood is a shade of red.", "OOS: sold out"}),
        ("thesaurus.ttl", {"brown hat means trilby", "trilby is related to hat"}),
        ("symptoms.obo", {"nosebleed means epistaxis", "epistaxis is a kind of bleeding"}),
    ],
)
def test_each_format(kb, name, facts):
    kb.import_file(EXAMPLES / name)
    assert texts(kb) == facts


def test_obo_scopes_and_obsolete_terms(kb):
    scopes = "".join(f'synonym: "{s.lower()}" {s} []\n' for s in ("BROAD", "NARROW", "RELATED"))
    content = f"[Term]\nid: 1\nname: ache\n{scopes}\n"
    content += "[Term]\nid: 2\nname: old\nis_a: 1\nis_obsolete: true\n"
    assert imported(kb, "t.obo", content).skipped == {"obsolete": 1}
    assert texts(kb) == {
        "ache is a kind of broad",
        "narrow is a kind of ache",
        "related is related to ache",
    }


def test_an_ontology_loads_nothing_that_it_names(kb, tmp_path):
    (tmp_path / "other.txt").write_text("leaked")
    content = f"""<?xml version="1.0"?>
<!DOCTYPE r [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="urn:a"><s:prefLabel>hat</s:prefLabel><s:altLabel>lid&other;</s:altLabel>
</s:Concept></rdf:RDF>"""
    imported(kb, "t.rdf", content)
    assert texts(kb) == {"lid means hat"}


def test_a_conceptnet_dump_keeps_english_and_drops_noise(kb):
    volunteers = ["/s/contributor/omcs/a", "/s/contributor/omcs/b"]
    dump = [
        edge("/r/ExternalURL", "/c/en/bank", "http://example.org/bank"),
        edge("/r/Synonym", "/c/fr/banque", "/c/en/bank"),
        edge("/r/IsA", "/c/en/bank/n", "/c/en/money_lender/n/wn/group"),
        edge("/r/RelatedTo", "/c/en/bank", "/c/en/river", "/s/resource/verbosity"),
        edge("/r/HasA", "/c/en/bank", "/c/en/cat", volunteers[0]),
        edge("/r/HasA", "/c/en/bank", "/c/en/vault", *volunteers),
    ]
    report = imported(kb, "dump.csv.gz", gzip.compress("".join(dump).encode()))
    assert texts(kb) == {"bank is a kind of money lender", "bank has vault"}
    assert sorted(report.skipped.values()) == [1, 1, 2]


def test_wordnet_gives_its_four_relations(kb, tmp_path):
    lines = {
        "noun": "00000001 05 n 02 sofa 0 couch 0 001 @ 00000002 n 0000 | a seat\n"
        "00000002 05 n 01 seat 0 000 | furniture\n",
        "adj": "00000001 00 a 01 hot 0 001 ! 00000002 a 0101 | warm\n"
        "00000002 00 a 01 cold(p) 0 001 ! 00000001 a 0101 | chilly\n",
        "adv": "00000001 02 r 01 coldly 0 001 \\ 00000002 a 0101 | so\n",
        "verb": "  1 The licence.\n",
    }
    for ending, content in lines.items():
        (tmp_path / f"data.{ending}").write_text(content)
    kb.import_file(tmp_path)
    assert texts(kb) == {
        "couch means sofa",
        "sofa is a kind of seat",
        "couch is a kind of seat",
        "cold is the opposite of hot",
        "coldly is derived from cold",
    }


@pytest.mark.parametrize("name", ["dump-head", "testbuild-2017", "testbuild-2020"])
def test_every_line_of_a_real_dump_is_accounted_for(kb, data, name):
    path = data / f"kb/formats/assertions-{name}.csv"
    report = kb.import_file(path)
    assert report.added + report.present + report.skipped.total() == len(
        path.read_bytes().splitlines()
    )
