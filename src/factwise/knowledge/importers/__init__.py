"""Readers that turn users' files into facts, and the choice among them."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.lines import InputFile, open_input, plain_suffix
from factwise.knowledge.importers.binary import refuse_binary
from factwise.knowledge.importers.columns import layouts_for
from factwise.knowledge.importers.conceptnet import read_conceptnet
from factwise.knowledge.importers.nested import read_json, read_yaml
from factwise.knowledge.importers.obo import read_obo
from factwise.knowledge.importers.options import Options
from factwise.knowledge.importers.recognition import MARKDOWN_SUFFIXES, format_of
from factwise.knowledge.importers.sentences import read_sentences
from factwise.knowledge.importers.skos import read_skos
from factwise.knowledge.importers.tables import read_table
from factwise.knowledge.importers.tbx import read_tbx
from factwise.knowledge.importers.wordnet import read_wordnet
from factwise.knowledge.records import Record, Survey


def _read_page(file: InputFile, options: Options) -> Iterator[Record]:
    from factwise.knowledge.importers.pages import read_page  # Its parsers are slow to load.

    return read_page(file, options, is_html=options.survey.format == "html")


_TABLE_FORMATS = ("table", "csv", "tsv", "xlsx", "parquet", "jsonl")
_WITH_COLUMNS: dict[str, Callable[[InputFile, Options], Iterator[Record]]] = {
    **dict.fromkeys(_TABLE_FORMATS, read_table),
    "json": read_json,
    "yaml": read_yaml,
    "markdown": _read_page,
    "html": _read_page,
}
_READERS = _WITH_COLUMNS | {
    "text": read_sentences,
    "tbx": read_tbx,
    "skos": read_skos,
    "obo": read_obo,
    "conceptnet": read_conceptnet,
}
FORMATS = (*_READERS, "wordnet")
_ALSO_CALLED = {"md": "markdown", "yml": "yaml", "txt": "text"}


def read_items(
    path: Path,
    format_: str | None,
    columns: Mapping[str, str],
    *,
    encoding: str | None = None,
    broader_is_kind: bool = False,
    survey: Survey | None = None,
) -> Iterator[Record]:
    """A record for each statement of a file, a pipe, or standard input for `-`."""
    name = _ALSO_CALLED.get(format_.lower(), format_.lower()) if format_ else None
    if name and name not in FORMATS:
        raise FactwiseError(f"unknown format {excerpt(format_)}; use one of {', '.join(FORMATS)}")
    layouts_for(columns)  # Refuses roles that no table has.
    suffix = f".{name}" if name in _TABLE_FORMATS[1:] else plain_suffix(path)
    options = Options(columns, survey or Survey(), suffix, name is not None, broader_is_kind)
    return _records(path, name, encoding or "utf-8", options)


def source_name(path: Path) -> str:
    """The source that a file's facts get."""
    is_stream = str(path) in ("-", "/dev/stdin") or path.parent == Path("/dev/fd")
    return "stdin" if is_stream else path.absolute().name


def _records(path: Path, name: str | None, encoding: str, options: Options) -> Iterator[Record]:
    if name == "wordnet" or (not name and os.path.isdir(path)):  # noqa: PTH112 (Path's can raise)
        _choose(path, "wordnet", options)
        yield from read_wordnet(path)
        return
    with open_input(path, encoding) as file:
        if not file.head(1):
            raise file_error(file.path, "is empty, so there is nothing to import")
        refuse_binary(file, "" if name else options.suffix)
        if file.head_text(16).startswith("```") and options.suffix not in MARKDOWN_SUFFIXES:
            raise file_error(file.path, "starts with a Markdown code fence; remove the ``` lines")
        name = _choose(file.path, name or format_of(file, options), options)
        records = _READERS[name](file, options)
        if (first := next(records, None)) is None:
            raise file_error(file.path, "is empty of facts, so there is nothing to import")
        yield first
        yield from records


def _choose(path: Path, name: str, options: Options) -> str:
    options.survey.format = name
    if options.columns and name not in _WITH_COLUMNS:
        raise file_error(path, f"columns can be named only for a table, not for {name}")
    return name
