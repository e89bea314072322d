"""Words to lines. A wide gap or a rule ends one, so that each cell of a table has its own."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from factwise.documents.pdf.pages import Box, Page, Word

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi\b|[a-z]bx|-b$")
_ITALIC = re.compile(r"(?i)ital|oblique|-(?:bold)?it$")
_MONOSPACED = re.compile(r"(?i)mono|courier|consol|menlo|cmtt")

# Distances are in ems, but for a rule's thickness.
_NARROWEST_SPACE, _CELL_GAP, WIDEST_SPACE = 0.18, 0.8, 2.5
_THICKEST_RULE = 3.0
_CODE_SIZE = 0.8


class Sheet:
    """A page without its words."""

    def __init__(self, page: Page) -> None:
        self.number, self.frame = page.number, page.frame
        boxes = page.drawings
        self._level = sorted(
            (b for b in boxes if _height(b) <= _THICKEST_RULE < _width(b)), key=_middle
        )
        self._upright = sorted(b for b in boxes if _width(b) <= _THICKEST_RULE < _height(b))
        self._dots = sorted(
            (b for b in boxes if 0.6 * _width(b) < _height(b) < 1.6 * _width(b)), key=_middle
        )

    def has_rule(self, above: "Line", below: "Line") -> bool:
        """Between the two lines. An underline is none."""
        rules = _between(self._level, above.baseline + 0.2 * above.size, below.baseline)
        return any(rule.left < below.left - 0.5 and below.right <= rule.right for rule in rules)

    def has_border(self, before: Word, after: Word) -> bool:
        first = bisect_left(self._upright, (before.right - _THICKEST_RULE / 2,))
        rules = self._upright[first : bisect_left(self._upright, (after.left,))]
        return any(
            rule.top < after.baseline - after.size / 2 and after.baseline < rule.bottom
            for rule in rules
        )

    def dot_before(self, word: Word) -> Box | None:
        """Browsers draw a list's bullets, and do not write them."""
        for dot in _between(self._dots, word.baseline - 0.9 * word.size, word.baseline):
            if 0.15 < _width(dot) / word.size < 0.8 and 0 < word.left - dot.right < 2 * word.size:
                return dot
        return None


@dataclass(eq=False)
class Line:
    """`marker` is the bullet or number before the words."""

    words: list[Word]
    sheet: Sheet = field(repr=False)
    marker: Word | None = None
    is_aslant: bool = False

    @property
    def left(self) -> float:
        return (self.marker or self.words[0]).left

    @property
    def indent(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def baseline(self) -> float:
        return max(self.words, key=lambda word: word.size).baseline

    @cached_property
    def size(self) -> float:
        """That of most of its letters, but for code, which is often set smaller."""
        sizes: Counter[float] = Counter()
        for word in self.words:
            if self.is_code or not _MONOSPACED.search(word.font):
                sizes[round(word.size, 1)] += len(word.text)
        return max(sizes, key=sizes.__getitem__)

    @property
    def em(self) -> float:
        """The size by which its distance to other lines is set."""
        return self.size / _CODE_SIZE if self.is_code else self.size

    @cached_property
    def is_code(self) -> bool:
        return all(
            _MONOSPACED.search(w.font) or not any(map(str.isalnum, w.text)) for w in self.words
        ) and any(_MONOSPACED.search(w.font) for w in self.words)

    @cached_property
    def is_bold(self) -> bool:
        words = [word for word in self.words if self.is_code or not _MONOSPACED.search(word.font)]
        return all(_BOLD.search(word.font) for word in words)

    @property
    def is_italic(self) -> bool:
        return all(_ITALIC.search(word.font) for word in self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def is_sized_as(self, other: "Line") -> bool:
        margin = 0.25 if self.is_code != other.is_code else 0.07
        return abs(self.size - other.size) <= margin * max(self.size, other.size)

    def is_beside(self, other: "Line") -> bool:
        is_level = abs(self.baseline - other.baseline) < 0.5 * max(self.size, other.size)
        return is_level and self.sheet is other.sheet


def lines_of(page: Page) -> list[Line]:
    sheet = Sheet(page)
    runs = list(_runs(page.words))
    starts = _cell_starts(runs)
    lines = [Line(words, sheet) for run in runs for words in _parted(run, sheet, starts)]
    if page.aslant:
        lines.append(
            Line([Word(text, 0, 0, 0, 1, "") for text in page.aslant], sheet, is_aslant=True)
        )
    return lines


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """Words that follow each other along one baseline."""
    run: list[Word] = []
    for word in words:
        if run:
            size = max(word.size, run[-1].size)
            is_level = (
                abs(word.baseline - run[-1].baseline)
                < (0.25 if word.size == run[-1].size else 0.5) * size
            )
            if not is_level or word.left < run[-1].right - size:
                yield run
                run = []
        run.append(word)
    if run:
        yield run


def _cell_starts(runs: list[list[Word]]) -> set[Word]:
    """Cells may be only a space apart. Then none is written, and other lines start there too."""
    placed = [(before, word) for run in runs for before, word in pairwise(run) if word.is_placed]
    if 3 * len(placed) > 2 * sum(len(run) - 1 for run in runs):
        return set()  # TeX and troff write no spaces at all.
    edges = Counter(
        round(word.left, 1) for word in [*(r[0] for r in runs), *(w for _, w in placed)]
    )
    return {
        word
        for before, word in placed
        if edges[round(word.left, 1)] > 1 + (before.font != word.font)
        and word.left - before.right > _NARROWEST_SPACE * word.size
        and not (_MONOSPACED.search(word.font) and _MONOSPACED.search(before.font))
    }


def _parted(run: list[Word], sheet: Sheet, starts: set[Word]) -> Iterator[list[Word]]:
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(run)]
    # Justified text has wide spaces too, but all of about one width.
    is_justified = len(gaps) > 1 and max(gaps) < min(WIDEST_SPACE, min(gaps) + 0.5)
    first = 0
    for stop, gap in enumerate(gaps, start=1):
        is_wide = gap > _CELL_GAP and not is_justified
        if is_wide or run[stop] in starts or sheet.has_border(run[stop - 1], run[stop]):
            yield run[first:stop]
            first = stop
    yield run[first:]


def _between(boxes: list[Box], top: float, bottom: float) -> list[Box]:
    return boxes[bisect_right(boxes, top, key=_middle) : bisect_left(boxes, bottom, key=_middle)]


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2


def _width(box: Box) -> float:
    return box.right - box.left


def _height(box: Box) -> float:
    return box.bottom - box.top
