"""The bullets and numbers of a PDF's lists."""

import re
from bisect import bisect_left

from factwise.documents.pdf.lines import Line
from factwise.documents.pdf.pages import Word
from factwise.text.wrapping import BULLETS, LIST_MARKER

_SYMBOLS = re.compile(r"(?i)symbol|dings|dingbats")
_SIGNS = "<>≤≥≈~=+±−×$€£"  # noqa: RUF001
_MARKER_GAP = 3.5  # In ems.


def with_markers(lines: list[Line]) -> list[Line]:
    """A marker that stands alone joins the line to its right, whenever either was drawn."""
    by_height = sorted(lines, key=lambda line: line.baseline)
    joined = set()
    for line in lines:
        first, *rest = line.words
        if line.marker or line.is_aslant or line in joined:
            continue
        if rest and _is_marker(first, rest[0]):
            line.marker, line.words = first, rest
        elif dot := line.sheet.dot_before(first):
            line.marker = first._replace(text="•", left=dot.left, right=dot.right)
        elif not rest and len(first.text) < 12 and (item := _item_of(line, by_height)):
            item.marker = first
            joined.add(line)
    return [line for line in lines if line not in joined]


def _item_of(alone: Line, by_height: list[Line]) -> Line | None:
    word = alone.words[0]
    low, high = (
        bisect_left(
            by_height, alone.baseline + side * alone.size / 2, key=lambda line: line.baseline
        )
        for side in (-1, 1)
    )
    level = by_height[low : min(high, low + 50)]
    item = min(
        (line for line in level if line.left > word.left), key=lambda line: line.left, default=None
    )
    if not item or item.marker or not _is_marker(word, item.words[0]):
        return None
    # A dash or a tick between two cells is a cell itself.
    is_cell = word.text[0] in "-–✓✔" and any(line.left < word.left for line in level)
    is_near = item.left - word.right < _MARKER_GAP * item.size
    return (
        item
        if is_near and not is_cell and not alone.sheet.has_border(word, item.words[0])
        else None
    )


def _is_marker(word: Word, following: Word) -> bool:
    if len(word.text) > 1:
        return LIST_MARKER.match(f"{word.text} {following.text}") is not None
    if word.text in f"{BULLETS}-–*\x7f" or "\ue000" <= word.text <= "\uf8ff":
        return True
    is_symbol = _SYMBOLS.search(word.font) and word.text not in _SIGNS
    return word.font != following.font and bool(is_symbol or word.text == "o")
