"""A file's format, by its name and its first lines."""

import re
from collections.abc import Sequence
from pathlib import Path

from factwise.errors import excerpt, file_error
from factwise.files import tables
from factwise.files.delimited import line_splits
from factwise.files.headers import HEADER_SEARCH_ROWS, find_header
from factwise.files.lines import InputFile
from factwise.knowledge.importers.columns import layouts_for
from factwise.knowledge.importers.options import Options
from factwise.knowledge.importers.plainness import why_not_plain

_HEAD_BYTES = 64_000
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((*tables.DELIMITED_SUFFIXES, *tables.JSON_SUFFIXES, ".tab"), "table"),
    **dict.fromkeys((".ttl", ".nt", ".n3", ".rdf", ".owl"), "skos"),
    **dict.fromkeys((".yml", ".yaml"), "yaml"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".obo": "obo",
    ".tbx": "tbx",
}
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_HTML_ROOTS = ("html", "head", "body", "main", "table", "dl", "ul", "div", "p", "h1", "h2")
_FORMAT_OF_ROOT = {"rdf": "skos", "martif": "tbx", "tbx": "tbx"} | dict.fromkeys(
    _HTML_ROOTS, "html"
)

_TURTLE = re.compile(r"(?m)^(?:@prefix\s|@base\s|(?i:prefix)\s+\w*:\s*<|<\w+:\S+>\s+<\w+:)")
_OBO = re.compile(r"(?m)\Aformat-version:|\A\[Term\]|^\[Term\]\s+id:")
_JSON_ARRAY = re.compile(r'\[\s*(?:[{"\[\]]|$)|\[\d+,')
_XML_ROOT = re.compile(r"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)")
_UNMARKED = re.compile(r"(?=\S+ \S+ \S)[^\W_][^*|`\[<]*")
_TABLE_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*-)[ |:-]+$")
_MARKDOWN_LINE = re.compile(r"#{1,6} |(?:[-*+] +)?(?:\*\*|__)\w|: ")
_YAML_PARENT = re.compile(r"\S.*(?::|: [>|][-+]?)\s*$|- [\w-]+:|---\s*$")
_YAML_CHILD = re.compile(r"\s+(?:- )?[\w -]{1,40}:(?:\s|$)|\s*- \{|.*: [>|][-+]?\s*$|---\s*$")


def format_of(file: InputFile, options: Options) -> str:
    suffix, magic = options.suffix, file.head(len(tables.PARQUET_MAGIC))
    if suffix in tables.BINARY_SUFFIXES or magic.startswith(
        (tables.ZIP_MAGIC, tables.PARQUET_MAGIC)
    ):
        return "table"
    # Without its zeros, UTF-16 can be told too, so that the reader can say what is wrong with it.
    head = re.sub(r"\r\n?", "\n", file.head_text(_HEAD_BYTES).replace("\0", "").lstrip("\ufffd"))
    start = head.lstrip()
    if start.startswith("/a/["):
        return "conceptnet"
    if re.match(r'\{\s*"', start) and (suffix == ".json" or suffix not in _FORMAT_OF_SUFFIX):
        return _object_format(file.path, start, suffix)
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    lines = [line for line in head.split("\n") if line.strip()][:HEADER_SEARCH_ROWS]
    if suffix in MARKDOWN_SUFFIXES:
        is_plain = all(map(_UNMARKED.fullmatch, lines)) and not why_not_plain(lines, options)
        return "text" if is_plain else "markdown"
    if name := _marked_format(file.path, start, lines):
        return name
    if options.columns or _has_header(file.path, head):
        return "table"
    if cause := why_not_plain(lines, options):
        raise file_error(file.path, f"{cause}, or give --format text if each line is a fact")
    return "text"


def _has_header(path: Path, head: str) -> bool:
    """A line of notes may well be "Fact" or "Text", so one column does not make a table."""
    splits = line_splits(head.split("\n")[:HEADER_SEARCH_ROWS])
    layouts = layouts_for({})
    names_only = [row for row in splits if row.number == 1 and row.width > 1]
    names_only = [row for row in names_only if all(cell.isidentifier() for cell in row.cells)]
    wide = [layout for layout in layouts if len(layout) > 1]
    return bool(find_header(path, splits, wide) or find_header(path, names_only, layouts))


def _object_format(path: Path, start: str, suffix: str) -> str:
    """JSON Lines, or one object that holds a whole glossary."""
    if '"@context"' in start:
        raise file_error(path, "seems to be JSON-LD; export it as Turtle or RDF/XML")
    first, _, rest = (part.strip() for part in start.partition("\n"))
    is_row = re.search(r'"(?:text|subject)"\s*:\s*"', first) and first.count("{") == 1
    return "table" if first.endswith("}") and (is_row or rest.startswith("{")) else "json"


def _marked_format(path: Path, start: str, lines: Sequence[str]) -> str | None:
    if _TURTLE.search(start) and start.startswith(("@", "#", "<", "PREFIX", "prefix", "BASE")):
        return "skos"
    if _OBO.search(start):
        return "obo"
    if _JSON_ARRAY.match(start):
        return "table"
    if re.match(r"<[?!A-Za-z]", start) and re.search(r"<[?!/]|/>|xmlns", start):
        return _xml_format(path, start)
    marked = sum(bool(_MARKDOWN_LINE.match(line)) for line in lines)
    nested = sum(bool(_YAML_CHILD.match(line)) for line in lines)
    if _TABLE_RULE.search(start) or (marked > max(1, nested) and 3 * marked > len(lines)):
        return "markdown"
    return "yaml" if 4 * nested >= len(lines) and any(map(_YAML_PARENT.match, lines)) else None


def _xml_format(path: Path, start: str) -> str:
    root = _XML_ROOT.search(re.sub(r"(?s)<!--.*?(?:-->|\Z)|<!ENTITY[^>]*>?", "", start))
    name = root[1].lower() if root else "rdf"
    if name == "svg":
        raise file_error(path, "seems to be an SVG image, which cannot be imported")
    if start.lower().startswith("<!doctype html"):
        return "html"
    if name in _FORMAT_OF_ROOT or "/2004/02/skos/" in start:
        return _FORMAT_OF_ROOT.get(name, "skos")
    cause = f"seems to be XML of {excerpt(name)} elements, and neither SKOS nor TBX"
    raise file_error(path, f"{cause}; export it as one of those, or as CSV")
