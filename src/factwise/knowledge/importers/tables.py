"""Tables and JSON Lines of triples, glossary entries or sentences."""

from collections.abc import Iterator
from itertools import repeat

from factwise.errors import FactwiseError, excerpt
from factwise.files.lines import InputFile
from factwise.files.rows import Row, TableNotes, describe
from factwise.files.tables import table_rows
from factwise.knowledge.exports import COLUMNS, unguarded
from factwise.knowledge.importers.columns import (
    Roles,
    layouts_for,
    note_roles,
    roles_of,
    row_records,
)
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Entry, Hidden, Record, Skip, Triple
from factwise.text.checks import checked_fact

_MOST_SURVEYED = 100


def read_table(file: InputFile, options: Options) -> Iterator[Record]:
    notes, survey = TableNotes(), options.survey
    names: tuple[str, ...] | None = None
    try:
        for row in table_rows(file, layouts_for(options.columns), options.suffix, notes):
            try:
                if row.fault:
                    raise FactwiseError(row.fault)
                if names != (names := tuple(row.values)):
                    is_export = not options.columns and "text" in names and set(names) <= {*COLUMNS}
                    roles = _roles(names, options, notes, is_export=is_export)
                if is_export:
                    yield _exported(row, guarded=options.suffix == ".csv" and names == COLUMNS)
                else:
                    yield from _records(row, roles)
            except FactwiseError as error:
                raise row.error(error) from None
    finally:
        survey.columns = survey.columns or list(notes.columns.values())
    for reason, count in notes.skipped.items():
        yield from repeat(Skip(reason), count)


def _roles(
    names: tuple[str, ...], options: Options, notes: TableNotes, *, is_export: bool
) -> Roles:
    written = {name: notes.columns.get(name, name) for name in names if name}
    is_surveyed = len(options.survey.columns) < _MOST_SURVEYED
    if is_surveyed:
        note_roles(options.survey, {}, written)
    roles = {name: name for name in names} if is_export else roles_of(names, options.columns)
    if roles is None:
        needed = describe(layouts_for(options.columns))
        raise FactwiseError(f"a column is missing: a row needs {needed}")
    if is_surveyed or not options.survey.chosen:
        note_roles(options.survey, roles, written)
    return roles


def _records(row: Row, roles: Roles) -> Iterator[Record]:
    for record in row_records(
        {role: _cell(row.values[name], role) for role, name in roles.items()}
    ):
        if isinstance(record, Entry):
            checked_fact(record.text)
        yield record


def _exported(row: Row, *, guarded: bool) -> Record:
    cells = [_cell(row.get(name), name) for name in COLUMNS]
    text, source, subject, relation, object_, hidden = map(unguarded, cells) if guarded else cells
    if isinstance(plain := next(row_records({"text": text})), Skip) and not (
        source and text.strip()
    ):
        return plain
    checked_fact(text)
    if hidden.strip().lower() in ("true", "yes", "1"):
        return Hidden(text)
    sides = [subject, relation, object_]
    triple = Triple(*map(checked_fact, sides)) if all(side.strip() for side in sides) else None
    return Entry(text, triple, checked_fact(source, "source") if source.strip() else None)


def _cell(value: object, role: str) -> str:
    if role in ("acronym", "synonyms") and isinstance(value, list):
        return "".join(f"{_cell(name, 'name')}\n" for name in value)
    if isinstance(value, list | dict):
        raise FactwiseError(f"the {role} must be text, not {excerpt(value)}")
    return "" if value is None else str(value)
