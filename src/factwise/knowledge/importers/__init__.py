"""Readers that turn users' files into facts, and the choice among them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.delimited import HEADER_SEARCH_ROWS, find_header
from factwise.files.lines import plain_suffix, read_lines
from factwise.knowledge.importers.conceptnet import read_conceptnet
from factwise.knowledge.importers.obo import read_obo
from factwise.knowledge.importers.sentences import read_sentences
from factwise.knowledge.importers.skos import RDF_SYNTAXES, read_skos
from factwise.knowledge.importers.tables import layouts_for, read_table
from factwise.knowledge.importers.wordnet import read_wordnet
from factwise.knowledge.records import Record, Survey

_READERS: dict[str, Callable[[Path], Iterator[Record]]] = {
    "text": read_sentences,
    "skos": read_skos,
    "obo": read_obo,
    "conceptnet": read_conceptnet,
    "wordnet": read_wordnet,
}
_TABLE_FORMATS = ("table", "csv", "tsv", "xlsx", "jsonl")
FORMATS = (*_TABLE_FORMATS, *_READERS)

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson")
_BINARY_TABLE_SUFFIXES = (".xlsx", ".xlsm", ".parquet")
_OTHER_PROGRAMS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".rtf", ".html", ".db")


def read_items(
    path: Path,
    format_: str | None,
    columns: Mapping[str, str],
    *,
    encoding: str | None = None,
    broader_is_kind: bool = False,
    survey: Survey | None = None,
) -> Iterator[Record]:
    name = format_.lower() if format_ else "table" if columns else _format_of(path)
    if name not in FORMATS:
        raise FactwiseError(f"unknown format {excerpt(format_)}; use one of {', '.join(FORMATS)}")
    if survey:
        survey.format = name
    if name in _TABLE_FORMATS:
        return read_table(path, columns, None if name == "table" else f".{name}")
    if columns:
        raise file_error(path, f"columns can be named only for a table, not for {name}")
    return _READERS[name](path)


def source_name(path: Path) -> str:
    """The source that a file's facts get."""
    is_stream = str(path) in ("-", "/dev/stdin") or path.parent == Path("/dev/fd")
    return "stdin" if is_stream else path.absolute().name


def _format_of(path: Path) -> str:
    suffix = plain_suffix(path)
    if path.is_dir():
        return "wordnet"
    if suffix in _BINARY_TABLE_SUFFIXES:
        return "table"
    if suffix in _OTHER_PROGRAMS:
        raise file_error(path, f"{suffix} files cannot be imported; save it as xlsx, CSV or text")
    head = list(islice(read_lines(path), HEADER_SEARCH_ROWS))
    first = next((line.strip() for line in head if line.strip()), "")
    if first.startswith("/a/["):
        return "conceptnet"
    if suffix == ".obo" or first.startswith(("format-version:", "[Term]")):
        return "obo"
    if suffix in RDF_SYNTAXES or first.startswith(("@prefix", "@base", "PREFIX ", "<?xml")):
        return "skos"
    is_table = suffix in _TABLE_SUFFIXES or first.startswith(('{"', "[{")) or first == "["
    # A line of notes may well be "Fact" or "Text", so one column does not make a table.
    layouts = [layout for layout in layouts_for({}) if len(layout) > 1]
    return "table" if is_table or find_header(path, head, layouts) else "text"
