"""What the keys and values of a YAML or JSON glossary are: texts, languages or further entries."""

import re

from factwise.files.rows import plain_name
from factwise.files.trees import Fields, Tree
from factwise.knowledge.importers import columns, statements

DEFINITION_FIELDS = frozenset([*columns.DEFINITIONS, *columns.LOOSE_DEFINITIONS])
_GROUPS = ("glossary", "terms", "definitions", "entries", "items", "acronyms", "facts")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_MARKDOWN = re.compile(r"\]\(|\*\*|`")
_LONGEST_MARKDOWN = 20_000


def texts_of(node: Tree) -> list[str] | None:
    """A text, a list of texts, or the English of several languages. `None` for anything else."""
    if isinstance(node, Fields):
        english = [value for name, value in node.pairs if is_english(name)]
        are_languages = all(_LANGUAGE.fullmatch(name) for name, _ in node.pairs)
        return texts_of(english) if english and are_languages else None
    items = node if isinstance(node, list) else [node]
    texts = [item for item in items if isinstance(item, str)]
    return [text for text in texts if text.strip()] if len(texts) == len(items) else None


def with_plain_senses(entry: Fields) -> Fields:
    """A term's `definitions` may be mappings, whose further fields then count as the entry's."""
    fields = dict(entry.pairs)
    items = fields.get("definitions")
    if not isinstance(items, list) or not fields.keys() & {"term", "word"}:
        return entry
    inner = [pair for item in items if isinstance(item, Fields) for pair in item.pairs]
    names = {*DEFINITION_FIELDS, "text"}
    senses: list[Tree] = [item for item in items if not isinstance(item, Fields)]
    senses += [value for name, value in inner if name in names]
    own = [(name, senses if value is items else value) for name, value in entry.pairs]
    return Fields(own + [pair for pair in inner if pair[0] not in names])


def is_group_name(name: str) -> bool:
    return plain_name(name) in _GROUPS


def holds_entries(name: str, value: Tree) -> bool:
    if is_group_name(name):
        is_senses = plain_name(name) == "definitions" and texts_of(value) is not None
        return not isinstance(value, str) and not is_senses
    items = [item for item in value if isinstance(item, Fields)] if isinstance(value, list) else []
    return any(plain_name(field) in DEFINITION_FIELDS for item in items for field, _ in item.pairs)


def is_language(name: str, value: Tree) -> bool:
    """Indonesian is "id", so the value must tell."""
    return bool(_LANGUAGE.fullmatch(name)) and (name != "id" or isinstance(value, Fields))


def is_english(name: str) -> bool:
    return bool(_LANGUAGE.fullmatch(name)) and statements.is_english(name)


def word_count(text: str) -> int:
    """Paths, versions and other values of settings are not words."""
    return len(re.findall(r"(?<!\S)[^\W\d_]+(?=[.,;:]?(?:\s|$))", text[:200]))


def unmarked(text: str) -> str:
    """Site generators read a glossary's values as Markdown."""
    if len(text) > _LONGEST_MARKDOWN or not _MARKDOWN.search(text):
        return text
    from factwise.documents.inline import without_marks
    from factwise.text.traced import Traced

    return without_marks(Traced.copied(text), {}).text
