# ruff: noqa: E501 (a sample file a line)
import pytest

from factwise import FactwiseError
from importing import read

FACTS = ["Kestrel: the job that files invoices", "DRI: the person in charge"]
K, D = "the job that files invoices", "the person in charge"

YAML = {
    "entries": f"- term: Kestrel\n  definition: >\n    the job that\n    files invoices\n- term: DRI\n  definition: {D}\n",
    "keys": f"# Ours\nKestrel: {K}\nDRI: {D}\n",
    "keyed entries": f"Kestrel:\n  definition: {K}\nDRI:\n  description: {D}\n",
    "other fields": f"Kestrel:\n  text: {K}\n  owner: Ann\nDRI:\n  stands_for: {D}\n",
    "senses": f"- term: Kestrel\n  definitions:\n  - {{text: {K}, source: Ann}}\n- term: DRI\n  definitions: [{D}]\n",
    "ids": f"kestrel:\n  name: Kestrel\n  def: {K}\nx1:\n  term: DRI\n  def: {D}\n",
    "wrapped": f"title: Ours\ndescription: Words of the team\nterms:\n- {{name: Kestrel, description: {K}}}\n- {{Term: DRI, Meaning: {D}}}\n",
    "wrapped keys": f"version: 2\nglossary:\n  Kestrel: {K}\n  DRI: {D}\n",
    "groups": f"Systems:\n  Kestrel: {K}\nRoles:\n  - DRI: {D}\n",
    "named groups": f"- name: Systems\n  description: What we run\n  terms:\n  - {{term: Kestrel, text: {K}}}\n  - {{term: DRI, text: {D}}}\n",
    "mixed": f"Kestrel: {K}\nDRI:\n  definition: {D}\n",
    "documents": f"---\nterm: Kestrel\ndefinition: {K}\n---\nterm: DRI\ndefinition: {D}\n",
    "languages": f"- slug: k\n  de: {{term: Falke, def: der Auftrag}}\n  en:\n    term: Kestrel\n    def: the [job](#job) that files `invoices`\n- slug: d\n  en: {{term: DRI, def: {D}}}\n- slug: x\n  fr: {{term: nid, def: un lieu}}\n",
    "translated fields": f"- term: {{en: Kestrel, fr: Crécerelle}}\n  definition: {{fr: la tâche, en: {K}}}\n- term: DRI\n  en: {D}\n  fr: la personne\n",
    "a file for all languages": f"en:\n  Kestrel: {K}\n  DRI: {D}\nfr:\n  Nid: un lieu sûr\n",
    "merged": f"- &k {{term: Kestrel, definition: {K}}}\n- {{<<: *k, term: DRI, definition: {D}}}\n",
    "unfinished": f"- {{term: Kestrel, definition: {K}}}\n- term: Wren\n- {{term: Owl, definition: null}}\n- definition: a lost text\n- {{term: DRI, definition: {D}}}\n",
}
MARKDOWN = {
    "table": f"# Ours\n\nWhat we say,\nand why.\n\n| Term | Meaning |\n|:--|--|\n| **Kestrel** | the [job](http://a.example) that files invoices |\n| Wren | |\n| `DRI` | {D} |\n",
    "bare table": f"Name | Description\n--- | ---\nKestrel | {K}\nDRI | {D}\n",
    "table without a header": f"| | |\n|-|-|\n| Kestrel | {K} |\n| DRI | {D} |\n",
    "two tables": f"## Systems\n\n|Term|Definition|\n|-|-|\n|Kestrel|{K}|\n\n|Acronym|Stands for|\n|-|-|\n|DRI|{D}|\n\n## Notes\n\nAsk Ann.\n",
    "headings": f"# Ours\n\nRead this first.\n\n## Kestrel\n\nthe job that\nfiles invoices\n\nSee also: DRI\n\n## DRI\n{D}\n",
    "letters": f"---\ntitle: Glossary\n---\n## K\n### Kestrel\n{K}\n## D\n### DRI\n{D}\n## Thanks\nTo all who helped.\n",
    "dictionary": f"## Kestrel {{#k}}\n\n*noun*\n\n{K}\n## DRI\n- {D}\n",
    "underlined": f"Kestrel\n-------\n{K}\n\nDRI\n---\n{D}\n",
    "fields": f"## Kestrel\n**Definition:** {K}\n\n**Owner:** Ann\n## DRI\n**Definition:** {D}\n\n**Owner:** Bo\n",
    "definition list": f"Kestrel\n: the job that\n  files invoices\n\nDRI\n\n:   {D}\n",
    "tight definition list": f"Kestrel\n: {K}\nDRI\n: {D}\n",
    "bold definition list": f"# Ours\n\n**Kestrel**\n: {K}\n\n**DRI**\n\n: {D}\n",
    "bold items": f"# Ours\n\nWe say:\n\n- **Kestrel**: the job that\n  files invoices\n- **DRI:** {D}\n",
    "dashes": f"1. __Kestrel__ — {K}\n2. **DRI** - {D}\n",
    "bold alone": f"**Kestrel** {K}\n\n**DRI** {D}\n",
    "bold lines": f"**Kestrel**: {K}\n**DRI**: {D}\n",
    "bold above": f"**Kestrel**  \n{K}\n\n**DRI**\n\n{D}\n",
    "nested": f"## Ours\n- **Kestrel**\n  - {K}\n- **DRI**\n  {D}\n",
    "plain items": f"## Systems\n* Kestrel: {K}\n## Roles\n* `DRI` – {D}\n",
    "plain lines": f"Kestrel: {K}\nDRI: {D}\n",
    "section": f"# Guide\n\n## Travel\nBook early.\n\nKeep receipts.\n\n**Always**: ask.\n\nFly less.\n\nRest.\n\n## Glossary\n- **Kestrel**: {K}\n- **DRI**: {D}\n",
}
HTML = {
    "list": f"<!DOCTYPE html><title>Ours</title><nav><p>Home: go</p></nav><dl><dt><a id=k></a>Kestrel<dd>{K}<dt>DRI</dt><dd><p>{D}</p></dd></dl><p>Last changed in May.</p>",
    "table": f"<table><tr><th>Term<th>Definition<tr><td>Kestrel<td>{K}<tr><td><b>DRI</b><td>the person&#32;in charge</table>",
    "headings": f"<html><h1>Ours</h1><h2>Kestrel</h2><p>{K}</p><script>a: b</script><h2>DRI</h2><div>{D}</div></html>",
    "bold": f"<ul><li><strong>Kestrel</strong> {K}</li><li><b>DRI:</b> {D}</li></ul>",
    "breaks": f"<p><b>Kestrel</b>: {K}<br><b>DRI</b><br>{D}</p>",
}
JSON = {
    "keys": f'{{"Kestrel": "{K}", "DRI": "{D}"}}',
    "wrapped": f'{{\n "terms": [\n{{"term": "Kestrel", "definition": "{K}"}},\n{{"term": "DRI", "definition": "{D}"}}]}}',
}
SHAPES = [
    pytest.param(suffix, content, id=f"{suffix} {name}")
    for suffix, shapes in {"yml": YAML, "md": MARKDOWN, "html": HTML, "json": JSON}.items()
    for name, content in shapes.items()
]


@pytest.mark.parametrize(("suffix", "content"), SHAPES)
def test_each_shape_gives_its_terms_and_nothing_else(suffix, content):
    assert read(f"ours.{suffix}", content).facts == FACTS
    saved_by_windows = "\ufeff" + content.replace("\n", "\r\n")
    assert read(f"OURS.{suffix.upper()}", saved_by_windows).facts == FACTS


@pytest.mark.parametrize(
    "content",
    [
        *(YAML[name] for name in ("entries", "keyed entries", "languages", "documents", "wrapped")),
        *(MARKDOWN[name] for name in ("table", "headings", "definition list", "bold items")),
        *HTML.values(),
        *JSON.values(),
    ],
)
def test_a_glossary_without_an_ending_is_told_by_its_content(content):
    assert read("ours", content).facts == FACTS


@pytest.mark.parametrize(
    ("name", "content", "skipped"),
    [
        ("a.yml", YAML["languages"], {"not English": 2, "the field 'slug'": 3}),
        ("a.yml", YAML["unfinished"], {"no definition": 2, "no term": 1}),
        ("a.md", MARKDOWN["table"], {"text that defines no term": 1, "no definition": 1}),
        (
            "a.md",
            "|Term|Meaning|\n|-|-|\n|a|b|\n|or|x | y|",
            {"a row with more cells than its header": 1},
        ),
        ("a.md", f"- **A**: b\n- **B**: {'long ' * 500}", {"longer than 2,000 characters": 1}),
    ],
)
def test_what_is_left_out_is_counted(name, content, skipped):
    assert read(name, content).skipped == skipped


def test_yaml_keeps_text_as_written_and_each_sense():
    content = "NO: nitric oxide\n007: the night shift\nPT: patient\nPT: physical therapist\nOn: [at work, lit up]\n"
    assert read("a.yaml", content).facts == [
        "NO: nitric oxide",
        "007: the night shift",
        "PT: patient",
        "PT: physical therapist",
        "On: at work",
        "On: lit up",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yml", "- en: {term: purchase order, acronym: PO, def: a request to buy}"),
        ("a.yml", "- {term: purchase order, aliases: [PO], def: a request to buy}"),
        ("a.yml", "PO: {name: purchase order, description: a request to buy}"),
        ("a.md", "- **purchase order** (PO): a request to buy"),
        ("a.md", "# Ours\n## purchase order (PO)\na request to buy"),
        ("a.md", "|Term|Acronym|Definition|\n|-|-|-|\n|purchase order|PO|a request to buy|"),
        ("a.html", "<dl><dt>purchase order<dt>PO<dd>a request to buy</dl>"),
    ],
)
def test_an_acronym_is_kept_beside_its_term(name, content):
    assert {*read(name, content).facts} == {
        "purchase order: a request to buy",
        "PO means purchase order",
    }


def test_a_definition_keeps_the_list_that_it_leads_into():
    content = (
        "## Leave\nOne of:\n- sick days\n- holidays\n## Bucket (AWS)\nShort for this: a store.\n"
    )
    assert read("a.md", content).facts == [
        "Leave: One of: sick days; holidays",
        "Bucket (AWS): Short for this: a store.",
    ]


def test_a_word_that_could_be_a_label_is_a_term_among_terms():
    facts = ["en: a dash width", "term: a period of study", "note: a written debt"]
    assert read("a.yml", "\n".join(facts)).facts == facts
    facts.append("lid: a top")
    assert read("a.md", "".join(f"- {fact}\n" for fact in facts)).facts == facts


def test_long_entries_in_alphabetical_order_are_a_glossary():
    content = "".join(
        f"## {name}\nA bird.\n\nIt flies.\n\nIt sings.\n" for name in ["Auk", "Jay", "Owl", "Tit"]
    )
    facts, skipped, _ = read("a.md", content)
    assert (facts[0], len(facts), skipped.total()) == ("Auk: A bird.", 4, 8)


def test_fields_and_columns_can_be_named():
    columns = {"term": "Code", "definition": "gloss"}
    assert read("a.yml", "- {code: X1, gloss: a lid}", columns=columns).facts == ["X1: a lid"]
    table = "|Code|Gloss|\n|-|-|\n|X1|a lid|\n"
    assert read("a.md", table, columns=columns).facts == ["X1: a lid"]
    with pytest.raises(FactwiseError, match=r"'Code, Gloss'.*--term"):
        read("a.md", table)


TBX_2008 = """<?xml version="1.0" encoding="{}"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<descripGrp><descrip type="definition">a <hi>café</hi> bill</descrip></descripGrp>
<langSet xml:lang="de"><descrip type="definition">Beleg</descrip><tig><term>Bon</term></tig></langSet>
<langSet xml:lang="EN-us">
<tig><term>chit</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<ntig><termGrp><term>tab</term><termNote type="partOfSpeech">noun</termNote></termGrp></ntig>
<tig><term>check</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
</langSet></termEntry></body></text></martif>"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:b="urn:basic"><text><body><conceptEntry>
<langSec xml:lang="en"><b:definition>a café bill</b:definition>
<termSec><term>check</term></termSec><termSec><term>tab</term><b:partOfSpeech>noun</b:partOfSpeech>
</termSec><termSec><term>chit</term><b:administrativeStatus>notRecommended</b:administrativeStatus>
</termSec></langSec><langSec xml:lang="de"><termSec><term>Bon</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize("name", ["a.tbx", "a.xml"])
@pytest.mark.parametrize(
    "content",
    [*(TBX_2008.format(code).encode(code) for code in ("utf-8", "utf-16", "iso-8859-1")), TBX_2019],
    ids=["utf-8", "utf-16", "latin-1", "2019"],
)
def test_tbx(name, content):
    facts, skipped, _ = read(name, content)
    assert facts == ["check: a café bill", "tab means check"]
    assert skipped == {"not English": 1, "a deprecated term": 1, "the field 'partOfSpeech'": 1}
