"""Running headers and footers, page numbers and watermarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from factwise.documents.outline import PAGE_NUMBER
from factwise.documents.pdf.lines import Line

# As shares of the page's height.
_MARGIN, _NUMBER_MARGIN = 0.1, 0.2
_NUMBER = re.compile(r"\d{1,4}")
_ROMAN_NUMBER = re.compile(r"[ivx]{1,6}")
_MOST_BANDS = 3

Band = list[Line]  # The lines at one height.
Key = tuple[str, int]


def without_margins(pages: list[list[Line]]) -> tuple[list[Line], list[str]]:
    """The body's lines, and the texts that most pages repeat word for word."""
    bands = [band for lines in pages for band in _outer_bands(lines)]
    counts = Counter(key for band in bands for key in _keys(band))
    removed = {
        line
        for band in bands
        if _is_page_number(band) or any(counts[key] > 1 for key in _keys(band))
        for line in band
    }
    body = [line for lines in pages for line in lines if line not in removed]
    texts = Counter(line.text for lines in pages for line in lines if line in removed)
    running = [text for text, count in texts.items() if count > max(1, (len(pages) - 1) / 2)]
    return body, running


def _outer_bands(lines: list[Line]) -> Iterator[Band]:
    """Those in a page's margins, which a gap sets apart from its body."""
    yield from ([line] for line in lines if line.is_aslant)
    heights: dict[int, Band] = defaultdict(list)
    for line in lines:
        if not line.is_aslant:
            heights[round(line.baseline / 2)].append(line)
    bands = [heights[height] for height in sorted(heights)]
    for inwards in (bands, bands[::-1]):
        outer: list[Band] = []
        for band, inner in zip(inwards[:_MOST_BANDS], [*inwards[1:], None], strict=False):
            line = band[0]
            frame = line.sheet.frame
            edge = line.baseline - frame.top if inwards is bands else frame.bottom - line.baseline
            margin = _NUMBER_MARGIN if PAGE_NUMBER.fullmatch(_text(band)) else _MARGIN
            if edge > min(margin, 0.49) * (frame.bottom - frame.top):
                break
            outer.append(band)
            if not inner or abs(inner[0].baseline - line.baseline) > 1.6 * line.size:
                yield from outer
                outer = []


def _keys(band: Band) -> set[Key]:
    """Its text and height, and the same with each of its numbers counted from the page's."""
    text, page, height = _text(band), band[0].sheet.number, round(band[0].baseline / 4)
    numbered = (
        f"{text[: number.start()]}\0{int(number[0]) - page}\0{text[number.end() :]}"
        for number in _NUMBER.finditer(text[:300])
    )
    return {(own, height) for own in (text, *numbered)}


def _is_page_number(band: Band) -> bool:
    text = _text(band)
    is_own = str(band[0].sheet.number + 1) in _NUMBER.findall(text)[:1]
    return bool(_ROMAN_NUMBER.fullmatch(text) or (is_own and PAGE_NUMBER.fullmatch(text)))


def _text(band: Band) -> str:
    return " ".join(
        f"{line.marker.text} {line.text}" if line.marker else line.text for line in band
    )
