"""Files and folders, their limits, and the cache."""

import gzip
import os

import pytest

from factwise import FactwiseError, read_documents
from factwise.documents import cache, read_document
from factwise.documents.limits import MAX_FILE_BYTES
from writers import drawn_pdf

LONG = "# Locks\n\n" + "| Lock | Fee |\n|---|---|\n" + "| **East** &amp; West | £3 |\n" * 100


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def parsed(monkeypatch, tmp_path_factory):
    """The names of the files that were parsed, starting from empty caches."""
    names, parse = [], cache.parse
    monkeypatch.setenv("FACTWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setattr(cache, "parse", lambda name, data: names.append(name) or parse(name, data))
    cache._RECENT.clear()
    return names


def test_a_folder_reports_what_it_cannot_read_and_reads_the_rest(tmp_path):
    files = {
        "b/A.TXT": "One.",
        "README": "Two.",
        "bad.pdf": "%PDF-1.4",
        ".env": "KEY=1",
        "~$a.docx": "x",
    }
    write(tmp_path, files | {f"{n}.png": "x" for n in range(5)} | {"run.py": "pass"})
    os.mkfifo(tmp_path / "pipe.txt")
    documents = read_documents(tmp_path)
    assert {name: own.text for name, own in documents.items()} == {
        "README": "Two.",
        "b/A.TXT": "One.",
    }
    assert sorted(
        line.removeprefix(f"{tmp_path}/").partition(";")[0] for line in documents.problems
    ) == [
        "0.png (and 4 more .png files): is a picture",
        "bad.pdf: is damaged, or is no PDF file",
        "pipe.txt: skipped, as it is not a regular file",
        "run.py: is of an unknown type",
    ]
    assert read_documents(tmp_path / "run.py")[f"{tmp_path}/run.py"].text == "pass"


def test_links_that_leave_the_folder_are_not_followed(tmp_path):
    write(tmp_path, {"in/a.md": "Inside.", "out/b.md": "Outside."})
    for name, target in {
        "b.md": "out/b.md",
        "out": "out",
        "again.md": "in/a.md",
        "loop": "in",
    }.items():
        (tmp_path / "in" / name).symlink_to(tmp_path / target)
    documents = read_documents(tmp_path / "in")
    assert list(documents) == ["a.md"]
    assert ["leaves the folder" in line for line in documents.problems] == [True, True]


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    write(tmp_path, {"x/a.md": "One.", "y/a.md": "Two."})
    assert [own.text for own in read_documents([tmp_path / "x", tmp_path / "y"]).values()] == [
        "One.",
        "Two.",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", bytes(range(256)) * 9, "is not text"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("a.xlsx", b"PK\x03\x04", "save each sheet as CSV"),
        ("a.jsonl", b'{"a": 1}\n{"a": ]', "not valid JSON at line 2"),
        ("a.csv", b'a,b\n1,"x\n2,y\n', "from line 2"),
        ("a.json", b"[" * 200 + b"]" * 200, "nested over 100"),
        ("a.md", b">" * 200 + b"a", "nested over 50"),
        ("a.html", b"<table><td>" * 200, "nested over 100"),
        ("a.html", b"<a " * 20_000, "damaged HTML"),
        ("a.csv", b"a," * 2_000, "1,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_named_file_that_cannot_be_read_gets_one_line(tmp_path, name, content, cause):
    with pytest.raises(FactwiseError, match=f"{name}: .*{cause}"):
        read_documents(write(tmp_path, {name: content}) / name)


def test_a_gzipped_file_is_read_as_what_it_holds_up_to_the_limit():
    assert read_document("a.html.gz", gzip.compress(b"<p>One.")).text == "One."
    with pytest.raises(FactwiseError, match="50,000,000 bytes when unpacked"):
        read_document("a.txt.gz", gzip.compress(bytes(1_000_000)) * 51)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(FactwiseError, match="200,000,000 bytes"):
        read_documents(tmp_path / "a.pdf")


def test_a_wrong_path_an_empty_folder_and_a_text_for_a_path_are_named(tmp_path):
    for path, cause in ((tmp_path / "x", "no such file"), (tmp_path, "holds no"), ("A\nB", "path")):
        with pytest.raises(FactwiseError, match=cause):
            read_documents(path)


def test_only_a_changed_file_is_parsed_again_even_by_a_later_process(tmp_path, parsed):
    pdf = drawn_pdf(*[[(72, 500, f"Lock {page} is shut.")] for page in range(5)])
    first = read_documents(write(tmp_path, {"a.md": LONG, "b.md": f"{LONG}\nOld.", "c.pdf": pdf}))
    cache._RECENT.clear()
    second = read_documents(write(tmp_path, {"b.md": f"{LONG}\nNew."}))
    assert parsed[3:] == [str(tmp_path / "b.md")]
    assert second["b.md"].blocks[-1].text == "New."
    for name in ("a.md", "c.pdf"):
        assert vars(second[name]) == vars(first[name])


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, parsed, monkeypatch):
    expected = read_documents(write(tmp_path, {"a.md": LONG}))["a.md"].blocks
    (kept,) = cache._folder().iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    for folder in (os.environ["FACTWISE_CACHE"], str(tmp_path / "a.md")):
        monkeypatch.setenv("FACTWISE_CACHE", folder)
        cache._RECENT.clear()
        assert read_documents(tmp_path)["a.md"].blocks == expected
    assert len(parsed) == 3


def test_the_cache_is_private_holds_no_upload_and_forgets_unused_files(tmp_path, parsed):
    read_document("upload.md", f"{LONG}\nUploaded.".encode())
    assert not cache._folder().exists()
    read_documents(write(tmp_path, {"a.md": LONG, "b.md": "Short."}) / "a.md")
    assert cache._folder().stat().st_mode & 0o077 == 0
    (kept,) = cache._folder().iterdir()
    os.utime(kept, (0, 0))
    read_documents(tmp_path / "b.md")
    assert not kept.exists()
