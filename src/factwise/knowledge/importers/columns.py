"""Which of a table's columns, or of an entry's fields, plays which role."""

import re
from collections.abc import Iterator, Mapping, Sequence

from factwise.errors import FactwiseError
from factwise.files.rows import Layout, describe, fits, plain_name
from factwise.knowledge.importers.statements import link
from factwise.knowledge.records import Entry, Record, Skip, Survey
from factwise.knowledge.wording import definition_entry, triple_entry

TERMS = ("term", "terms", "word")
ACRONYMS = ("acronym", "abbreviation")
DEFINITIONS = ("definition", "definitions", "meaning", "description")
# Many other tables have such columns too, so these count only where the names above are missing.
LOOSE_TERMS = ("termname", "glossaryterm", "businessterm", "concept", "phrase", "name", "title")
_LOOSE_ACRONYMS = ("acronyms", "abbreviations", "abbr", "abbrev", "shortform", "shortname")
_EITHER = ("termacronym", "termoracronym", "acronymterm", "acronymabbreviation", "wordorphrase")
EXPANSIONS = ("standsfor", "whatitstandsfor", "expansion", "fullform", "fullname", "fullterm")
LOOSE_DEFINITIONS = ("def", "desc", "explanation", "means", "whatitmeans", "whatitis", "summary")
_SYNONYMS = ("synonyms", "synonym", "aliases", "alias", "aka", "alsoknownas", "alsocalled")

_TRIPLES: Layout = {
    "subject": ("subject", "head"),
    "relation": ("relation", "predicate", "relationship"),
    "object": ("object", "tail"),
}
_GLOSSARY: Layout = {"term": (*TERMS, *ACRONYMS), "definition": DEFINITIONS}
_SENTENCES: Layout = {"text": ("text", "fact", "facts", "sentence")}
USUAL_LAYOUTS = (_TRIPLES, _GLOSSARY, _SENTENCES)
_LOOSE_GLOSSARY: Layout = {
    "term": (*TERMS, *_EITHER, *ACRONYMS, *_LOOSE_ACRONYMS, *LOOSE_TERMS),
    "definition": (*DEFINITIONS, *LOOSE_DEFINITIONS, *EXPANSIONS),
}
_SHORT_FORMS: Layout = {"term": TERMS, "acronym": (*ACRONYMS, *_LOOSE_ACRONYMS)}
_OTHER_NAMES: Layout = {
    "acronym": _SHORT_FORMS["acronym"],
    "expansion": EXPANSIONS,
    "synonyms": _SYNONYMS,
}

_NO_NAME = re.compile(r"(?i)\W*|n/a|none")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)")

Roles = dict[str, str]
"""The plain name of the column for each role."""


def layouts_for(columns: Mapping[str, str]) -> list[Layout]:
    """The layouts that a table may have, given the user's own names for some columns."""
    layouts = _with_names(USUAL_LAYOUTS, columns)
    if not layouts:
        cause = f"the columns to name are {describe(USUAL_LAYOUTS)}, not {', '.join(columns)}"
        raise FactwiseError(cause)
    return [*layouts, *_with_names([_LOOSE_GLOSSARY], columns), *[_SHORT_FORMS] * (not columns)]


def _with_names(layouts: Sequence[Layout], columns: Mapping[str, str]) -> list[Layout]:
    return [
        {
            role: (plain_name(columns[role]),) if role in columns else names
            for role, names in layout.items()
        }
        for layout in layouts
        if layout.keys() >= columns.keys()
    ]


def roles_of(names: Sequence[str], columns: Mapping[str, str]) -> Roles | None:
    """`None` if the columns fit no layout, and an error if they could be read in two ways."""
    usual = [layout for layout in _with_names(USUAL_LAYOUTS, columns) if fits(names, layout)]
    if len(usual) > 1:
        raise FactwiseError(f"the columns could be read as {describe(usual)}; name the ones to use")
    layout = next((layout for layout in layouts_for(columns) if fits(names, layout)), None)
    if layout is None:
        return None
    found = {role: [name for name in choices if name in names] for role, choices in layout.items()}
    roles = {role: choices[0] for role, choices in found.items()}
    if "term" in roles and "term" not in columns:
        is_acronym = roles["term"] in _SHORT_FORMS["acronym"]
        if is_acronym and roles.get("definition") == "meaning" and len(found["definition"]) > 1:
            roles["definition"] = found["definition"][1]
        for role, choices in _OTHER_NAMES.items():
            also = ("meaning", "name") if is_acronym and role == "expansion" else ()
            spare = [n for n in (*choices, *also) if n in names and n not in roles.values()]
            roles |= {role: spare[0]} if spare else {}
    for role, choices in found.items() if usual else ():
        rivals = [name for name in choices if name == roles[role] or name not in roles.values()]
        if role not in names and len(rivals) > 1:
            cause = f"{' and '.join(rivals)} could each be the {role}; name the one to use"
            raise FactwiseError(cause)
    return roles


def note_roles(survey: Survey, roles: Roles, written: Mapping[str, str]) -> None:
    """`written` gives each column's own name. Two sheets may fill one role from two columns."""
    survey.columns += [name for name in written.values() if name not in survey.columns]
    for role, name in roles.items():
        if (own := written[name]) not in survey.chosen.values():
            survey.chosen[f"{role} ({own})" if role in survey.chosen else role] = own


def row_records(cells: Mapping[str, str]) -> Iterator[Record]:
    """What a row says, given its cell for each role. The caller checks the facts' length."""
    cells = {role: cell.strip() for role, cell in cells.items()}
    if errors := [role for role, cell in cells.items() if _SPREADSHEET_ERROR.fullmatch(cell)]:
        yield Skip("a spreadsheet error, such as #N/A")
        if not _OTHER_NAMES.keys() >= set(errors):
            return
        cells |= dict.fromkeys(errors, "")
    if "term" in cells:
        yield from _glossary_records(cells)
    elif empty := next((role for role, cell in cells.items() if not cell), None):
        yield Skip(f"no {empty}")
    else:
        yield triple_entry(*cells.values()) if "subject" in cells else Entry(cells["text"])


def _glossary_records(cells: Mapping[str, str]) -> Iterator[Record]:
    others = [*_names_in(cells.get("acronym", "")), *_names_in(cells.get("synonyms", ""))]
    if not (term := cells["term"] or (others.pop(0) if others else "")):
        yield Skip("no term")
        return
    links = [link(other, "Synonym", term) for other in others]
    if not _NO_NAME.fullmatch(expansion := cells.get("expansion", "")):
        links.append(link(term, "Synonym", expansion))
    if cells.get("definition"):
        yield definition_entry(term, cells["definition"])
    elif not links:
        yield Skip("no definition")
    yield from links


def _names_in(cell: str) -> list[str]:
    names = re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else r",(?!\d)", cell)
    return [name.strip() for name in names if not _NO_NAME.fullmatch(name.strip())]
