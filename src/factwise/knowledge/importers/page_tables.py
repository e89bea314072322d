"""The tables of a Markdown or HTML page."""

from collections.abc import Iterator, Sequence

from factwise.documents.elements import Element
from factwise.files.rows import fits, plain_name
from factwise.knowledge.importers import columns, statements
from factwise.knowledge.importers.options import Options
from factwise.knowledge.importers.page_lines import PROSE, Found
from factwise.knowledge.records import Entry, Skip


def table_entries(rows: Sequence[Element], options: Options) -> Iterator[Found]:
    for names, members in _tables(rows):
        roles = columns.roles_of(list(names), options.columns)
        if roles or len(names) > 1:
            columns.note_roles(options.survey, roles or {}, names)
        is_usual = any(fits(names, layout) for layout in columns.USUAL_LAYOUTS if len(layout) > 1)
        for row in members:
            if roles:
                yield _named_row(row, roles)._replace(is_sure=is_usual or bool(options.columns))
            else:
                yield _unnamed_row(row)


def _tables(rows: Sequence[Element]) -> list[tuple[dict[str, str], list[Element]]]:
    """A row has only its filled cells, so a table's columns are gathered from all its rows."""
    tables: list[tuple[dict[str, str], list[Element]]] = []
    for row in rows:
        names = {plain_name(name): name for name, _ in row.cells if plain_name(name)}
        known = tables[-1][0].keys() if tables else None
        # A row that brings both a term and a definition of its own starts another table.
        if known is None or (len(names.keys() - known) > 1 and not names.keys() >= known):
            tables.append(({}, []))
        tables[-1][0].update(names)
        tables[-1][1].append(row)
    return tables


def _named_row(row: Element, roles: columns.Roles) -> Found:
    if row.cells and not row.cells[-1][0]:  # A bar in a cell has cut its text.
        return Found([Skip("a row with more cells than its header")])
    cells = {plain_name(name): value for name, value in row.cells}
    records = columns.row_records({role: cells.get(name, "") for role, name in roles.items()})
    return Found([statements.storable(r) if isinstance(r, Entry) else r for r in records])


def _unnamed_row(row: Element) -> Found:
    """Two cells without a header are a term and its definition."""
    match row.cells:
        case (("", term), ("", text)) | ((term, text),) if term and " " in text:
            return Found([*statements.glossary_entry(term, [text])])
    return Found([PROSE])
