"""Which of a PDF's lines form one paragraph, within a column and across columns and pages."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from factwise.documents.pdf.lines import Line
from factwise.documents.pdf.tables import Table
from factwise.text.wrapping import is_finished, runs_on

Paragraph = list[Line]

# In ems.
_USUAL_LEADING, _WIDEST_LEADING, _NARROWEST_COLUMN = 1.2, 2.5, 12
_NEARBY_LINES = 6
_SMALLER = 0.93


def paragraphs_of(
    parts: list[Line | Table], leading: float, body_size: float
) -> Iterator[Paragraph | Table]:
    for _, group in groupby(parts, type):
        run = list(group)
        yield from (part for part in run if isinstance(part, Table))
        lines = _rejoined([part for part in run if isinstance(part, Line)])
        yield from _paragraphs(lines, leading, body_size)


def _rejoined(lines: list[Line]) -> list[Line]:
    """Outside a table, a wide gap parts nothing."""
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].is_beside(line) and joined[-1].left < line.left:
            last = joined[-1]
            words = [*last.words, *filter(None, [line.marker]), *line.words]
            joined[-1] = Line(words, last.sheet, last.marker)
        else:
            joined.append(line)
    return joined


def usual_leading(lines: list[Line]) -> float:
    """The step, in ems, between two lines of one sentence."""
    steps = Counter(
        round((below.baseline - above.baseline) / below.size, 1)
        for above, below in pairwise(lines)
        if above.size == below.size and above.text.count(" ") > 2 and below.left < above.right
        if not below.marker and not below.is_code and runs_on(above.text, below.text)
    )
    usual = [step for step, _ in steps.most_common() if 0.9 <= step <= _WIDEST_LEADING]
    return max([*usual[:1], _USUAL_LEADING])


def _paragraphs(lines: list[Line], leading: float, body_size: float) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    room = _room_left(lines)
    last_in_body: Paragraph = []
    for before, line in pairwise([None, *lines]):
        assert line
        if before and not _is_break(before, line):
            own = paragraphs[-1]
            goes_on = _is_near(before, line, leading) and _goes_on(own, line, room)
        else:
            # Footnotes may stand between the two parts of a sentence.
            own = last_in_body if line.size >= _SMALLER * body_size else (paragraphs or [[]])[-1]
            goes_on = bool(own) and not is_finished(own[-1].text) and _goes_on(own, line, room)
        if goes_on:
            own.append(line)
        else:
            paragraphs.append(own := [line])
        if line.size >= _SMALLER * body_size:
            last_in_body = own
    return paragraphs


def _is_break(before: Line, line: Line) -> bool:
    """Of a page or a column."""
    return before.sheet is not line.sheet or line.baseline < before.baseline or line.is_aslant


def _is_near(above: Line, below: Line, leading: float) -> bool:
    step = (below.baseline - above.baseline) / max(above.em, below.em)
    return step < leading + (0.3 if runs_on(above.text, below.text) else 0.2)


def _goes_on(paragraph: Paragraph, line: Line, room: dict[Line, float]) -> bool:
    before = paragraph[-1]
    is_cut = runs_on(before.text, line.text)
    if line.is_aslant or not (before.is_sized_as(line) or (is_cut and line.text[0].islower())):
        return False
    if line.is_code != before.is_code and is_finished(before.text):
        return False
    first = line.marker or line.words[0]
    is_full = room[before] < first.right - first.left + line.size
    if line.marker:
        # A dash or a number may begin a line by chance.
        is_chance = len(line.marker.text) > 1 or line.marker.text in "-–*"
        is_flush = abs(line.left - before.indent) < 1 and not paragraph[0].marker
        return is_chance and is_full and is_flush and not is_finished(before.text)
    if _is_break(before, line):
        return is_cut or (is_full and before.is_bold == line.is_bold)
    if before.marker and line.left < before.left - line.size / 2:
        return is_cut and is_full
    is_indented = len(paragraph) > 1 and abs(line.left - before.indent) > line.size / 2
    if is_finished(before.text) and is_indented:
        return False
    return is_full or (is_cut and before.is_bold == line.is_bold)


def _room_left(lines: list[Line]) -> dict[Line, float]:
    """The room that each leaves before its column's edge, which the lines near it show."""
    breaks = [n for n in range(1, len(lines)) if _is_break(lines[n - 1], lines[n])]
    room = {}
    for first, stop in pairwise([0, *breaks, len(lines)]):
        for number in range(first, stop):
            line = lines[number]
            near = lines[max(first, number - _NEARBY_LINES) : min(stop, number + _NEARBY_LINES + 1)]
            near = [own for own in near if own.is_code == line.is_code]  # Code is not wrapped.
            left = min(own.left for own in near)
            edge = max(left + _NARROWEST_COLUMN * line.size, *(own.right for own in near))
            room[line] = edge - line.right
    return room
