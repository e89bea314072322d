"""JSON, JSON Lines and Python's way of printing them, as rows of "key: value"."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from factwise.documents.blocks import Block
from factwise.documents.elements import row
from factwise.documents.limits import MAX_BLOCKS, MAX_DEPTH, UnreadableError, check_limit
from factwise.pauses import pause
from factwise.text.traced import Traced
from factwise.text.wrapping import tidied
from factwise.types import Span

_TOKEN = re.compile(
    r"""
      "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | [{}\[\]()] | [^\s,:{}\[\]()"']++
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|\\U[0-9a-fA-F]{8}|\\."
)
_SPACE = re.compile(r"[\s\ufeff]*")
_IN_WORDS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown"}
_WORD_BORDER = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_NAMING_KEY = re.compile(r"(?i)(?:\w+ )?(?:name|title)|question|subject|term")
_LONGEST_VALUE, _FIELDS_IN_A_ROW = 160, 12
_LONGEST_LITERAL = 2_000_000


@dataclass(frozen=True, slots=True)
class _Group:
    """An object, or an array, whose keys are empty."""

    fields: list[tuple[str, "_Group | Traced", int]]  # Key, value, and where the key starts.
    is_array: bool


def json_problem(text: str) -> str | None:
    """Why this is not one or more JSON values, if it is not."""
    decoder, place = json.JSONDecoder(strict=False, parse_int=str), 0
    try:
        while (space := _SPACE.match(text, place)) and space.end() < len(text):
            place = decoder.raw_decode(text, space.end())[1]
    except json.JSONDecodeError as error:
        return f"not valid JSON at line {error.lineno} ({error.msg.lower()}); correct it"
    except RecursionError:
        return f"is nested over {MAX_DEPTH} deep; flatten it"
    return None


def is_records(text: str) -> bool:
    if not re.match(r"""[\s\ufeff]*(?:\[\s*)*(?:\{\s*["'\d]|\[\s*["'])""", text[:200]):
        return False
    if json_problem(text) is None:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.literal_eval(text.strip() if len(text) <= _LONGEST_LITERAL else "")
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return False
    return True


def record_blocks(text: str) -> tuple[Block, ...]:
    blocks = []
    for block in _blocks(_tree(text), (), ""):
        pause()
        blocks.append(block)
        check_limit(len(blocks), MAX_BLOCKS, "paragraphs and rows")
    return tuple(blocks)


def _tree(text: str) -> _Group:
    """The libraries give no offsets, so the text that they accepted is walked again."""
    groups = [_Group([], is_array=True)]
    key: tuple[str, int] | None = None
    for count, token in enumerate(_TOKEN.finditer(text, text.startswith("\ufeff"))):
        check_limit(count, 6 * MAX_BLOCKS, "keys and values")
        if token[0] in ("}", "]", ")"):
            groups, key = groups[:-1] or groups, None
            continue
        is_group = token[0] in ("{", "[", "(")
        if not groups[-1].is_array and key is None and not is_group:
            key = _WORD_BORDER.sub(" ", _scalar(token).text).strip()[:_LONGEST_VALUE], token.start()
            continue
        value = _Group([], token[0] != "{") if is_group else _scalar(token)
        name, start = key or ("", token.start())
        groups[-1].fields.append((name, value, start))
        key = None
        if isinstance(value, _Group):
            groups.append(value)
            if len(groups) > MAX_DEPTH:
                raise UnreadableError(f"is nested over {MAX_DEPTH} deep; flatten it")
    return groups[0]


def _scalar(token: re.Match[str]) -> Traced:
    if token[0][0] in "\"'":
        return tidied(
            Traced.copied(token[0][1:-1], token.start() + 1).replaced(_ESCAPE, _unescaped)
        )
    if words := _IN_WORDS.get(token[0].lower()):
        return Traced.standing_for(words, *token.span())
    return Traced.copied(token[0], token.start())


def _unescaped(escape: re.Match[str]) -> str:
    try:
        if escape[0][1] in "xU":
            return chr(int(escape[0][2:], 16))
        return str(json.loads(f'"{escape[0]}"'))
    except (ValueError, OverflowError):
        return escape[0][1:]


def _blocks(group: _Group, headings: tuple[str, ...], key: str) -> Iterator[Block]:
    """Short values share a row. A long one is a paragraph, and a nested object has its own rows."""
    name = next(
        (
            value.text
            for own, value, _ in group.fields
            if isinstance(value, Traced)
            and 0 < len(value) <= _LONGEST_VALUE
            and _NAMING_KEY.fullmatch(own)
        ),
        None,
    )
    above = (*headings, key) if key else headings
    inside = (*above, name) if name else above
    short: list[tuple[str, Traced, int]] = []
    for own, value, start in group.fields:
        value = _as_value(value)
        is_short = isinstance(value, Traced) and len(value) <= _LONGEST_VALUE
        if short and (not is_short or group.is_array or len(short) == _FIELDS_IN_A_ROW):
            yield _row(short, above if any(v.text == name for _, v, _ in short) else inside)
            short = []
        if isinstance(value, _Group):
            yield from _blocks(value, inside, own)
        elif span := value.locate():
            if is_short:
                short.append((own, value, start))
            else:
                yield Block("paragraph", value, span.start, span.end, inside, own and f"{own}:")
    if short:
        yield _row(short, above if any(v.text == name for _, v, _ in short) else inside)


def _as_value(value: _Group | Traced) -> _Group | Traced:
    """An array of words or numbers reads as one value."""
    if isinstance(value, Traced) or not value.is_array:
        return value
    members = [member for _, member, _ in value.fields if isinstance(member, Traced)]
    if len(members) < len(value.fields) or any(member.text.count(" ") > 4 for member in members):
        return value
    return Traced.joined(part for member in members for part in (", ", member))[2:]


def _row(fields: list[tuple[str, Traced, int]], headings: tuple[str, ...]) -> Block:
    element = row([key for key, _, _ in fields], [value for _, value, _ in fields])
    span = element.traced.locate() or Span(fields[0][2], fields[0][2])
    return Block("row", element.traced, fields[0][2], span.end, headings, "", element.cells)
