"""The text that stands for a PDF, Word or HTML file: its blocks, with a blank line between them."""

from array import array
from collections.abc import Iterable
from dataclasses import replace

from factwise.documents.blocks import Block, ParsedDocument
from factwise.documents.limits import check_characters
from factwise.text.traced import Traced

_BETWEEN = "\n\n"


def on_page(text: str, page: int) -> Traced:
    """Until the text is laid out, a character's place is the number of its page, from 0."""
    return Traced.standing_for(text, page, page + 1)


def extracted(blocks: Iterable[Block], *, is_paged: bool = False) -> ParsedDocument:
    """With `is_paged`, the blocks' text comes from `on_page`."""
    placed: list[Block] = []
    page_starts: list[int] = []
    start = 0
    for block in blocks:
        traced, end = block.traced, start + len(block.traced)
        check_characters(end)
        if is_paged and max(traced.starts) >= len(page_starts):
            offset = 0  # Column names stand on the page of the value that follows them.
            for place, page in enumerate(traced.starts):
                page_starts += [start + offset] * (page + 1 - len(page_starts))
                offset = offset if page < 0 else place + 1
        placed.append(replace(block, traced=_moved(traced, start), start=start, end=end))
        start = end + len(_BETWEEN)
    text = _BETWEEN.join(block.text for block in placed)
    return ParsedDocument(text, tuple(placed), tuple(page_starts), is_extracted=True)


def _moved(traced: Traced, start: int) -> Traced:
    """What we wrote, such as a row's column names, is still no part of the file's own words."""
    moved = Traced.copied(traced.text, start)
    if min(traced.starts) >= 0:
        return moved
    starts, ends = (
        array("i", (old if old < 0 else new for old, new in zip(traced.starts, own, strict=True)))
        for own in (moved.starts, moved.ends)
    )
    return Traced(traced.text, starts, ends)
