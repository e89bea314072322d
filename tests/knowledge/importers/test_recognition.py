import gzip
import io
import os
import sys
import threading
from pathlib import Path

import pytest

from factwise import FactwiseError
from importing import SKOS, read, read_path, workbook

LINES = [f"Unit {number} is kept in bay {number % 7}." for number in range(10_001)]
TEXT = "\n".join(LINES).encode()
PEOPLE = [["Name", "Salary"], ["Ann Lee", "52000"], ["Bo Diaz", "61000"]]
POLICY = (
    "# Returns\n\nWe take goods back.\n\n## Limits\n\nAsk first.\n\nKeep the box.\n\nBe quick.\n"
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.svg",
            '<?xml version="1.0"?>\n<!-- <b> -->\n<svg><text>A lid</text></svg>',
            "an SVG image",
        ),
        (
            "a.txt",
            '<svg xmlns="http://www.w3.org/2000/svg">\n<path d="M0 0"/>\n</svg>',
            "an SVG image",
        ),
        ("a.xml", "<project><name>A lid</name></project>", "XML of 'project'"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "a PNG image"),
        ("a", b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(40), "a JPG image"),
        ("a.txt", "%PDF-1.4\n1 0 obj\n", "a PDF file"),
        ("a.dat", bytes(range(1, 256)), "binary data"),
        ("a.txt", "", "empty"),
        ("a.csv", "\ufeff \n\n", "empty"),
        ("a.csv", "term,definition\n", "empty"),
        ("a.yml", "# Nothing yet.\n", "empty"),
        *(
            ("a.txt", "\n".join(map(mark.join, PEOPLE)), "a table that starts 'Name, Salary'")
            for mark in ("\t", ",", ", ", ";", "|", "    ")
        ),
        ("a.txt", "Name,Role\nAnn Lee,clerk\nBo Diaz,cook\n", "a table"),
        ("a.txt", "Ann Lee 52000\nBo Diaz $61,000\n", "a table"),
        ("a.py", "import os\n\ndef main():\n    print(os.name)\n\nmain()\n", "code"),
        ("a.ini", "[server]\nport=80\nhost=a\n", "settings"),
        ("a.yml", "services:\n  web:\n    image: nginx\n    ports: ['80:80']\n", "settings"),
        ("a.json", '{"name": "lid", "version": "1.0", "main": "a.js"}', "settings"),
        (
            "terms.yml",
            "- {code: A, gloss: a lid}\n- {code: B, gloss: a top}",
            "the fields 'code, gloss'",
        ),
        ("a.csv", "```csv\nterm,definition\na,b\n```\n", "code fence"),
        ("a.json", '{"@context": {}, "@graph": []}', "JSON-LD"),
        ("a.md", POLICY, "a document, not a glossary"),
        (
            "a.txt",
            "Goods may be returned within thirty days of the day on which\nthey came.\n",
            "prose",
        ),
        ("a.yml", "- term: a\n  definition: b: c\n", "row 2: not valid YAML"),
        ("a.tbx", "<martif>\n<text>", "row 2: not valid TBX"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_file_of_another_kind_is_refused_as_what_it_seems(name, content, message):
    with pytest.raises(FactwiseError, match=f"{name}.*{message}"):
        read(name, content)


@pytest.mark.parametrize("name", ["notes.txt", "notes", "notes.facts"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Wren, our billing job, is old.", "Owl, the new one, is not."],
        ["Wren, the job that sends our bills", "Owl, the job that will replace it"],
        ["PO: purchase order", "QA = quality assurance", "BMI is body mass index"],
        ["<5 mg is a low dose.", "[Draft] means not final.", "#ops is our channel."],
        ["Text is what we call SMS", "a lid is a top"],
    ],
)
def test_notes_are_one_fact_a_line(name, lines):
    assert read(name, "\n".join(lines)).facts == lines


def test_the_marks_of_a_typed_list_are_no_part_of_its_facts():
    content = "# Ours\n- A lid is a top.\n• A cap is a lid.\n2. A top spins.\n- 5 is below zero.\n"
    facts, skipped, _ = read("a.txt", content)
    assert facts == ["A lid is a top.", "A cap is a lid.", "A top spins.", "- 5 is below zero."]
    assert skipped == {"a heading or comment": 1}


def test_markdown_without_any_marks_is_plain_text():
    assert read("a.md", "\n".join(LINES[:3])).facts == LINES[:3]


def test_the_user_has_the_last_word():
    assert read("a.txt", "Ann\t5\nBo\t6\n", format="text").facts == ["Ann\t5", "Bo\t6"]
    assert read("a.yml", "sofa: couch\n", format="yml").facts == ["sofa: couch"]


STREAMS = {
    "text": (TEXT, LINES),
    "gzip": (gzip.compress(TEXT), LINES),
    "table": (b"fact,id\n" + TEXT.replace(b".", b".,1"), LINES),
    "workbook": (workbook([["term", "definition"], ["lid", "a top"]]), ["lid: a top"]),
    "obo": (b"[Term]\nid: 1\nname: a\nis_a: 2\n[Term]\nid: 2\nname: b\n", ["a is a kind of b"]),
    "skos": (f'{SKOS}:a s:prefLabel "a" ; s:altLabel "b" .'.encode(), ["b means a"]),
}


@pytest.mark.parametrize("kind", STREAMS)
def test_a_pipe_and_standard_input_lose_nothing(kind, monkeypatch, tmp_path):
    content, facts = STREAMS[kind]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_path(Path("-")).facts == facts
    assert not sys.stdin.closed

    def write():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            pipe.write(content[:1])  # Less than gzip's mark.
            pipe.write(content[1:])

    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=write, daemon=True).start()
    assert read_path(tmp_path / "pipe").facts == facts
