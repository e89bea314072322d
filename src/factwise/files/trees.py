"""YAML and JSON as trees of text: "NO", "007" and a key that occurs twice stay as written."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factwise.errors import file_error
from factwise.files.json_files import parse_json
from factwise.files.lines import InputFile

MAX_TREE_CHARACTERS = 20_000_000
MAX_TREE_DEPTH = 50
MAX_ALIAS_EXPANSION = 20
_FREE_ALIAS_EXPANSION = 1_000_000
_NODE_SIZE = 10
_TOO_DEEP = f"nested past the limit of {MAX_TREE_DEPTH} levels; flatten it"
_NULLS = ("~", "null", "Null", "NULL")


@dataclass(frozen=True, slots=True)
class Fields:
    """A mapping's keys and values, in order."""

    pairs: list[tuple[str, "Tree"]]


Tree = str | list["Tree"] | Fields


def json_tree(file: InputFile) -> Tree:
    def text_only(node: Any, depth: int) -> Tree:
        if depth > MAX_TREE_DEPTH:
            raise file_error(file.path, _TOO_DEEP)
        if isinstance(node, Fields):
            return Fields([(key, text_only(value, depth + 1)) for key, value in node.pairs])
        if isinstance(node, list):
            return [text_only(item, depth + 1) for item in node]
        return "" if node is None else str(node)

    text = file.text(MAX_TREE_CHARACTERS)
    hooks = {"object_pairs_hook": Fields, "parse_int": str, "parse_float": str}
    return text_only(parse_json(file.path, text, first_row=1, **hooks), 0)


def yaml_trees(file: InputFile) -> list[Tree]:
    """A tree for each of the file's documents. Tags are ignored, so nothing is ever run."""
    import yaml

    text = file.text(MAX_TREE_CHARACTERS)
    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return list(_Builder(file.path, events, len(text)).documents())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "a control character"
        cause = f"not valid YAML ({problem}); check the indents, and quote text that holds ': '"
        cause = _TOO_DEEP if "nesting depth" in problem else cause
        raise file_error(file.path, cause, row=mark.line + 1 if mark else None) from None


class _Builder:
    """From the parser's events, because its own trees have no limit of depth or of aliases."""

    def __init__(self, path: Path, events: Iterator[Any], size: int) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, tuple[Tree, int, int]] = {}
        self._size, self._limit = 0, _FREE_ALIAS_EXPANSION + MAX_ALIAS_EXPANSION * size
        self._deepest = 0

    def documents(self) -> Iterator[Tree]:
        import yaml

        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield self._node(event, 0)

    def _node(self, event: Any, depth: int) -> Tree:
        import yaml

        row, size_before, deepest_before = event.start_mark.line + 1, self._size, self._deepest
        self._size, self._deepest = self._size + _NODE_SIZE, depth
        node: Tree = ""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                cause = "an alias has no finished anchor above it; quote text that starts with *"
                raise file_error(self._path, cause, row=row)
            node, size, height = self._anchors[event.anchor]
            self._size, self._deepest = self._size + size, depth + height
        elif isinstance(event, yaml.ScalarEvent):
            node, self._size = event.value, self._size + len(event.value)
        elif depth <= MAX_TREE_DEPTH:
            node = self._collection(depth, row, isinstance(event, yaml.MappingStartEvent))
        if self._deepest > MAX_TREE_DEPTH:
            raise file_error(self._path, _TOO_DEEP, row=row)
        if self._size > self._limit:
            cause = f"its aliases expand past the limit of {MAX_ALIAS_EXPANSION} times its size"
            raise file_error(self._path, f"{cause}; remove them", row=row)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _collection(self, depth: int, row: int, is_mapping: bool) -> Tree:
        import yaml

        items: list[Tree] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            item = self._node(event, depth + 1)
            is_null = is_mapping and len(items) % 2 and item in _NULLS
            # "null" can be a term, though it is no definition.
            is_null = is_null and not getattr(event, "style", "") and items[-1] != "term"
            items.append("" if is_null else item)
        if not is_mapping:
            return items
        own, merged = [], []
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, str):
                raise file_error(self._path, "a key is a list or a mapping; quote it", row=row)
            bases = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(base, Fields) for base in bases):
                merged += [
                    pair for base in bases if isinstance(base, Fields) for pair in base.pairs
                ]
            else:
                own.append((key, value))
        keys = {key for key, _ in own}
        return Fields(own + [pair for pair in merged if pair[0] not in keys])
