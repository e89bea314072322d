"""Undo what typesetting did to a text: wrapped lines, split words and ligatures."""

import re
import unicodedata

from factwise.text.lemmas import is_known
from factwise.text.traced import Traced

BULLETS = "•◦▪▫‣●○■□➢➤►✓✔·\uf0b7\uf0a7\uf0d8"
LIST_MARKER = re.compile(
    rf"\s*(?:[{BULLETS}]\s*|[-–*+]\s+|(?:\d{{1,3}}(?:\.\d{{1,3}})*[.)]|\d{{1,2}}(?:\.\d{{1,2}})+(?=\s+[A-Z])"
    r"|\((?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)|(?:[a-z]|[ivx]{2,5})[.)]|[A-Z]\))\s+)(?=\S)"
)
_FINISHED = re.compile(r"""[.!?:;。！？…][\s"'”’)\]*_]*(?:\s?\[[\d,\s–-]+\])*\s*$""")  # noqa: RUF001
_UNFINISHED = re.compile(
    r"(?:[,(/&]|\w[-\xad]|\b(?:an?|the|of|to|in|on|at|by|for|from|with|than|that|and|or|nor|but|as"
    r"|if|whether|because|not|never|is|are|was|were|be|been|has|have|had|its|their|any))\s*$"
)
_FIELD = re.compile(r"\s*[A-Z][\w ./()-]{0,30}:(?:\s|$)")
_DASH = re.compile(r"\s*– [a-z]")
_TAIL = 60
# Few people wrap lines narrower than the first width, and many go past the second only for a link.
_NARROWEST, _USUAL_WIDTH, _WIDEST = 30, 72, 200
_FULL_SHARE = 0.8

_SPLIT_WORD = re.compile(r"(?<=\w)[-‐\xad][ \t]*[\n\r\f]\s*(?=\w)")  # noqa: RUF001
_LAST_WORD, _FIRST_WORD = re.compile(r"\w+$"), re.compile(r"\w+")
_HYPHENATED_STARTS = frozenset(
    ["all", "ex", "full", "half", "high", "long", "low", "non", "part", "self", "short", "well"]
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
# No model can read a key or a hash whole, so its two ends stand for it.
_MIDDLE_OF_KEY = re.compile(r"(?<![!-~])(?=[!-~]{200})[!-~]+|[A-Za-z0-9+/=]{100,}")
_KEY_END = 24


def is_finished(text: str) -> bool:
    """Does it end as a sentence or a lead-in does?"""
    return _FINISHED.search(text[-_TAIL:]) is not None


def runs_on(before: str, after: str) -> bool:
    """Is a sentence plainly cut in two between these texts?"""
    if is_finished(before) or LIST_MARKER.match(after):
        return False
    return after.lstrip()[:1].islower() or _UNFINISHED.search(before[-_TAIL:]) is not None


def paragraph_starts(lines: list[str]) -> list[int]:
    """Of lines with no blank one between them, those that a reader takes for a new start."""
    width = min(max(map(len, lines), default=0), _USUAL_WIDTH)
    return [
        number
        for number, line in enumerate(lines)
        if number == 0 or not _is_wrapped(lines[number - 1].rstrip(), line, width)
    ]


def tidied(traced: Traced) -> Traced:
    """On one line, with single spaces and whole words."""
    traced = traced.replaced(_SPLIT_WORD, _hyphen).replaced(_INVISIBLE, "")
    traced = traced.replaced(_LIGATURE, lambda match: unicodedata.normalize("NFKC", match[0]))
    traced = traced.replaced(_ODD_SPACE, " ").strip()
    return traced.replaced(_MIDDLE_OF_KEY, lambda key: f"{key[0][:_KEY_END]}…{key[0][-_KEY_END:]}")


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if runs_on(line, following):
        return True
    next_word = following.lstrip()[:_USUAL_WIDTH].partition(" ")[0]
    is_full = len(line) + 1 + len(next_word) > max(_NARROWEST, _FULL_SHARE * width)
    if _DASH.match(following) and not is_finished(line) and not LIST_MARKER.match(line):
        return is_full and len(line) <= _WIDEST
    if LIST_MARKER.match(following) or _FIELD.match(following) or len(line) > _WIDEST:
        return False
    return is_full or (is_finished(line) and not line.endswith(":"))


def _hyphen(match: re.Match[str]) -> str:
    """What stays of a hyphen at a line's end: nothing, unless the word is written with one."""
    text = match.string
    left = _LAST_WORD.findall(text[max(0, match.start() - _TAIL) : match.start()])[0]
    right = _FIRST_WORD.findall(text[match.end() : match.end() + _TAIL])[0]
    if match[0][0] == "\xad" or (left.isalpha() and is_known(f"{left}{right}".lower())):
        return ""
    if right in ("and", "or"):
        return "- "
    if not (left + right).isalpha() or (right[0].isupper() != left.isupper()):
        return "-"
    is_compound = left.islower() and len(right) > 1 and is_known(left) and is_known(right)
    return "-" if is_compound or left.lower() in _HYPHENATED_STARTS else ""
