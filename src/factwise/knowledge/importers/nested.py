"""Glossaries in YAML and JSON: lists of entries, terms as keys, groups, and languages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.lines import InputFile
from factwise.files.rows import plain_name
from factwise.files.trees import Fields, Tree, json_tree, yaml_trees
from factwise.knowledge.importers import columns, statements
from factwise.knowledge.importers.nested_fields import (
    DEFINITION_FIELDS,
    holds_entries,
    is_english,
    is_group_name,
    is_language,
    texts_of,
    unmarked,
    with_plain_senses,
    word_count,
)
from factwise.knowledge.importers.options import Options
from factwise.knowledge.records import Entry, Record, Skip

_ABOUT_THE_FILE = re.compile(
    r"title|name|description|version|lang(uage)?|authors?|owners?|(last)?updated|date|licen[cs]e"
    r"|schema|tags|id|slug"
)
_SENTENCE_WORDS, _TERM_WORDS = 3, 5

_Cells = dict[str, list[str]]
"""An entry's texts, by plain field name."""


def read_yaml(file: InputFile, options: Options) -> Iterator[Record]:
    return _read(file, yaml_trees(file), options)


def read_json(file: InputFile, options: Options) -> Iterator[Record]:
    return _read(file, [json_tree(file)], options)


def _read(file: InputFile, trees: Iterable[Tree], options: Options) -> Iterator[Record]:
    walk = _Walk(options)
    try:
        records = [record for tree in trees for record in walk.node(tree, "")]
    except FactwiseError as error:
        raise file_error(file.path, str(error)) from None
    # Terms do not come again in each mapping, but the fields of entries do.
    fields = [name for name, count in walk.keys.items() if count > 1]
    if not walk.has_entries and 2 * sum(walk.keys[name] for name in fields) > walk.pairs:
        cause = f"its entries have the fields {excerpt(', '.join(fields), 80)}"
        raise file_error(file.path, f"{cause}; name the ones to use with --term and --definition")
    is_called_so = options.is_named or statements.NAMES_A_GLOSSARY.search(file.path.name)
    # Settings are keys with values too, but few of their values are phrases.
    is_glossary = walk.has_entries or (
        walk.pairs and (is_called_so or 2 * walk.phrases > walk.pairs)
    )
    if records and not is_glossary:
        cause = "seems to hold settings or data, not a glossary; name an entry's fields with "
        remedy = "--term and --definition, or give --format yaml if each key is a term"
        raise file_error(file.path, cause + remedy)
    return iter(records)


class _Walk:
    """Counts the `pairs` of a key and a text that it takes, their `keys`, and the `phrases`."""

    def __init__(self, options: Options) -> None:
        self._columns = options.columns
        own_name = plain_name(options.columns.get("term", "term"))
        self._term_fields = {*columns.TERMS, *columns.LOOSE_TERMS, own_name}
        own_name = plain_name(options.columns.get("definition", "definition"))
        self._definition_fields = {*DEFINITION_FIELDS, *columns.EXPANSIONS, own_name}
        self.has_entries = False
        self.keys: Counter[str] = Counter()
        self.pairs = self.phrases = 0

    def node(self, node: Tree, key: str, *, is_item: bool = False) -> Iterator[Record]:
        """`key` is the one that the node, or its list, stands under."""
        key = "" if is_group_name(key) and not isinstance(node, str) else key
        if isinstance(node, list):
            for item in node:
                yield from self.node(item, key, is_item=True)
        elif isinstance(node, str):
            yield from self._text(node, key)
        elif any(
            is_english(n) and (key or is_item or not isinstance(v, str)) for n, v in node.pairs
        ):
            yield from self._translations(node, key, is_item)
        else:
            node = with_plain_senses(node)
            yield from self._entry(node, key, is_item) or self._group(node, key, is_item)

    def _text(self, text: str, key: str) -> Iterator[Record]:
        words = word_count(text)
        self.pairs += bool(key) or words >= _SENTENCE_WORDS
        self.phrases += words > 1 or (key[:1].isupper() and "_" not in key)
        if key:
            yield from statements.glossary_entry(key, [unmarked(text)])
        elif words >= _SENTENCE_WORDS:
            yield statements.storable(Entry(" ".join(unmarked(text).split())))
        elif text.strip():
            yield Skip("no definition")

    def _translations(self, node: Fields, key: str, is_item: bool) -> Iterator[Record]:
        """Fields beside the languages, such as an acronym, belong to each of them."""
        shared = [(name, value) for name, value in node.pairs if not is_language(name, value)]
        for name, value in node.pairs:
            if not is_english(name):
                yield from [statements.NOT_ENGLISH] if is_language(name, value) else []
                continue
            is_text = texts_of(value) is not None
            own = [("definition" if is_text else "terms", value)]
            pairs = value.pairs if isinstance(value, Fields) else own
            yield from self.node(Fields([*pairs, *shared]), key, is_item=is_item)
            shared = []

    def _entry(self, node: Fields, key: str, is_item: bool) -> list[Record] | None:
        """`None` if these are not the fields of one entry."""
        values = {plain_name(name): value for name, value in reversed(node.pairs)}
        cells = {name: texts for name, value in values.items() if (texts := texts_of(value))}
        term = next((cells[name] for name in cells if name in self._term_fields), None)
        if any(holds_entries(*pair) for pair in node.pairs) and "term" not in cells:
            return None
        # At the top of a file, "word" and "meaning" may themselves be terms.
        if not (key or is_item or (term and word_count(term[0]) <= _TERM_WORDS)):
            return None
        renamed = bool(term or (key and not is_item)) and "text" in cells
        renamed &= self._definition_fields.isdisjoint(cells)
        if renamed:
            cells["definition"] = cells.pop("text")
        if key and not term and not (is_item and cells.keys() & {*columns.ACRONYMS}):
            cells |= {"term": [key]} if cells.keys() & {*self._definition_fields, "acronym"} else {}
        elif key and term and not is_item and key not in term and not re.search(r"^[a-z]|\d", key):
            cells.setdefault("aka", [key])  # Other keys are only ids.
        if (roles := columns.roles_of(list(cells), self._columns)) is None:
            return None
        self.has_entries |= "text" not in roles or word_count(cells[roles["text"]][0]) > 1
        used = {*roles.values(), *["text"] * renamed}
        return [*_entry_records(cells, roles), *self._rest(node, used)]

    def _rest(self, node: Fields, used: set[str]) -> Iterator[Record]:
        """What an entry holds beside the first field of each `used` name."""
        for name, value in node.pairs:
            if plain_name(name) in used and (texts := texts_of(value)):
                used.remove(plain_name(name))
                languages = len(value.pairs) if isinstance(value, Fields) else 0
                yield from [statements.NOT_ENGLISH] * (languages - len(texts))
            elif holds_entries(name, value):
                yield from self.node(value, "")
            elif value:
                yield statements.unread("field", name)

    def _group(self, node: Fields, key: str, is_item: bool) -> Iterator[Record]:
        names = [plain_name(name) for name, _ in node.pairs]
        has_lists = any(holds_entries(*pair) for pair in node.pairs)
        is_flat = all(isinstance(value, str) for _, value in node.pairs)
        if len(names) > 1 or not is_item:
            self.keys.update({name: 1 for name, value in node.pairs if isinstance(value, str)})
        # An entry that lacks a part must not become the fact "term: Osprey".
        own_fields = {*self._term_fields, *DEFINITION_FIELDS, "slug", "id"} if is_item else set()
        is_entry = not own_fields.isdisjoint(names) or (
            "term" in names and len(names) < (4 if key else 2)
        )
        for plain, (name, value) in zip(names, node.pairs, strict=True):
            if holds_entries(name, value):
                yield from self.node(value, name)
            elif is_entry and is_language(name, value):
                yield statements.NOT_ENGLISH
            elif is_entry and not has_lists and plain in self._term_fields:
                yield from [Skip("no definition")] if value else []
            elif is_entry and not has_lists and plain in DEFINITION_FIELDS:
                yield from [Skip("no term")] if value else []
            elif texts_of(value) is None and not (is_entry and not has_lists):
                yield from self.node(value, name)
            elif is_entry or has_lists or (not is_flat and _ABOUT_THE_FILE.fullmatch(plain)):
                yield statements.unread("field", name)
            else:
                yield from self.node(value, name)


def _entry_records(cells: _Cells, roles: columns.Roles) -> Iterator[Record]:
    """Further terms are other names, and further definitions are other senses."""
    texts = {
        role: [" ".join(unmarked(t).split()) for t in cells[name]] for role, name in roles.items()
    }
    row = {role: "\n".join(own) for role, own in texts.items()}
    if "term" in texts:
        row |= {role: texts[role][0] for role in ("term", "definition") if role in texts}
    for record in columns.row_records(row):
        yield statements.storable(record) if isinstance(record, Entry) else record
    yield from (statements.link(name, "Synonym", row["term"]) for name in texts.get("term", [])[1:])
    yield from (
        statements.definition(row["term"], text) for text in texts.get("definition", [])[1:]
    )
