"""Tables and JSON Lines of triples, glossary entries or sentences."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from factwise.errors import FactwiseError, excerpt
from factwise.files.lines import plain_suffix
from factwise.files.rows import Layout, Row, describe, fits, plain_name
from factwise.files.tables import read_rows
from factwise.knowledge.exports import COLUMNS, unguarded
from factwise.knowledge.records import Entry, Hidden, Record, Skip, Triple
from factwise.knowledge.wording import definition_entry, triple_entry
from factwise.text.checks import checked_fact

_TRIPLES: Layout = {
    "subject": ("subject", "head"),
    "relation": ("relation", "predicate", "relationship"),
    "object": ("object", "tail"),
}
_GLOSSARY: Layout = {
    "term": ("term", "terms", "word", "acronym", "abbreviation"),
    "definition": ("definition", "definitions", "meaning", "description"),
}
_SENTENCES: Layout = {"text": ("text", "fact", "facts", "sentence")}
_LAYOUTS = (_TRIPLES, _GLOSSARY, _SENTENCES)


def layouts_for(columns: Mapping[str, str]) -> list[Layout]:
    """The layouts that a table may have, given the user's own names for some columns."""
    layouts: list[Layout] = [
        {
            role: (plain_name(columns[role]),) if role in columns else names
            for role, names in layout.items()
        }
        for layout in _LAYOUTS
        if layout.keys() >= columns.keys()
    ]
    if not layouts:
        raise FactwiseError(
            f"the columns to name are {describe(_LAYOUTS)}, not {', '.join(columns)}"
        )
    return layouts


def read_table(path: Path, columns: Mapping[str, str], suffix: str | None) -> Iterator[Record]:
    layouts = layouts_for(columns)
    is_csv = (suffix or plain_suffix(path)) == ".csv"
    names: tuple[str, ...] | None = None
    for row in read_rows(path, layouts, suffix=suffix):
        try:
            if row.fault:
                raise FactwiseError(row.fault)
            if names != (names := tuple(row.values)):
                layout = _layout_of(names, layouts)
            if layout is None:
                yield _exported(row, guarded=is_csv and names == COLUMNS)
            else:
                yield _item(row, layout)
        except FactwiseError as error:
            raise row.error(error) from None


def _layout_of(names: tuple[str, ...], layouts: list[Layout]) -> Layout | None:
    """The layout that these columns have, or `None` for those of an export."""
    if len(layouts) > 1 and "text" in names and set(names) <= set(COLUMNS):
        return None
    fitting = [layout for layout in layouts if fits(names, layout)]
    if not fitting:
        raise FactwiseError(f"a column is missing: a row needs {describe(layouts)}")
    if len(fitting) > 1:
        raise FactwiseError(
            f"the columns could be read as {describe(fitting)}; name the ones to use"
        )
    for role, choices in fitting[0].items():
        if role not in names and len(found := [name for name in names if name in choices]) > 1:
            raise FactwiseError(
                f"{' and '.join(found)} could each be the {role}; name the one to use"
            )
    return fitting[0]


def _item(row: Row, layout: Layout) -> Record:
    cells = {role: _cell(row.get(*names), role).strip() for role, names in layout.items()}
    if empty := next((role for role, cell in cells.items() if not cell), None):
        return Skip(f"no {empty}")
    if "subject" in cells:
        entry = triple_entry(*cells.values())
    elif "term" in cells:
        entry = definition_entry(*cells.values())
    else:
        entry = Entry(cells["text"])
    checked_fact(entry.text)
    return entry


def _exported(row: Row, *, guarded: bool) -> Record:
    cells = [_cell(row.get(name), name) for name in COLUMNS]
    text, source, subject, relation, object_, hidden = map(unguarded, cells) if guarded else cells
    if not text.strip():
        return Skip("no text")
    checked_fact(text)
    if hidden.strip().lower() in ("true", "yes", "1"):
        return Hidden(text)
    sides = [subject, relation, object_]
    triple = Triple(*map(checked_fact, sides)) if all(side.strip() for side in sides) else None
    return Entry(text, triple, checked_fact(source, "source") if source.strip() else None)


def _cell(value: object, name: str) -> str:
    if isinstance(value, list | dict):
        raise FactwiseError(f"the {name} must be text, not {excerpt(value)}")
    return "" if value is None else str(value)
