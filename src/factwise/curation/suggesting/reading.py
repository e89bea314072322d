"""One pass over a document's blocks, for all that they propose."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import regex

from factwise.curation.spelling import singular
from factwise.curation.suggesting.acronyms import acronyms_among, acronyms_in, tooltips_in
from factwise.curation.suggesting.definitions import definitions_in
from factwise.curation.suggesting.glossaries import glossary_entries, names_a_glossary, row_entries
from factwise.curation.suggesting.proposals import MOST_ITEMS, Proposal, completed
from factwise.documents import Block, ParsedDocument
from factwise.pauses import pause
from factwise.text.sentences import split_paragraph
from factwise.types import Evidence, Span

_OPENING_MARK = regex.compile(r"(?:[*_]|<(?:b|strong|em|i|dfn)>)$")
_CLOSING_MARK = regex.compile(r"[.:]?(?:[*_]|</)")


def proposals_in(name: str, document: ParsedDocument) -> Iterator[tuple[Proposal, Evidence]]:
    is_glossary = names_a_glossary(PurePath(name).stem)
    for index, block in enumerate(document.blocks):
        pause()
        if block.kind == "code":
            continue
        following = document.blocks[index + 1 : index + 1 + MOST_ITEMS]
        in_glossary = is_glossary or any(map(names_a_glossary, block.headings))
        is_set_off = partial(_is_emphasised, document, block)
        heading = _heading_above(document, index)
        whole: list[Proposal] = []
        if block.kind == "row":
            whole += acronyms_among(value for _, value in block.cells)
            whole += row_entries(block, in_glossary=in_glossary)
        elif block.kind != "heading":
            whole += acronyms_among([heading, block.text]) if heading else ()
            if in_glossary and (text := completed(block.text, following)):
                term = None if heading and names_a_glossary(heading) else heading
                whole += glossary_entries(block, text, term, is_set_off)
        if whole:
            entry = evidence_at(name, document, Span(block.start, block.end))
            yield from ((proposal, entry) for proposal in whole)
        for span in split_paragraph(block.text):
            sentence = block.text[span.start : span.end]
            found = list(acronyms_in(sentence))
            if block.kind in ("paragraph", "item") and not whole:
                defined = definitions_in(completed(sentence, following), heading, is_set_off)
                found += [own for own in defined if not _repeats(own, found)]
            if found:
                quotation = evidence_at(name, document, block.locate(span.start, span.end))
                yield from ((proposal, quotation) for proposal in found)
    for proposal, start, end in tooltips_in(document.text):
        yield proposal, evidence_at(name, document, Span(start, end))


def evidence_at(name: str, document: ParsedDocument, span: Span) -> Evidence:
    text = document.text[span.start : span.end]
    page, line = document.page_at(span.start), document.line_at(span.start)
    return Evidence(name, span.start, span.end, text, page, line)


def _repeats(definition: Proposal, acronyms: list[Proposal]) -> bool:
    """Whether it only spells an acronym out once more."""
    return any(
        singular(definition.term) == own.term and own.meaning[:-2] in definition.meaning
        for own in acronyms
    )


def _heading_above(document: ParsedDocument, index: int) -> str | None:
    """A plain text's heading is a paragraph, and shows only in the next block's headings."""
    above = document.blocks[index - 1].text if index else None
    return above.rstrip(":") if above and document.blocks[index].headings[-1:] == (above,) else None


def _is_emphasised(document: ParsedDocument, block: Block, term: str) -> bool:
    """The parsers drop the marks, so they are looked up in the source."""
    start = block.text.find(term)
    span = block.locate(start, start + len(term))
    before = document.text[max(0, span.start - len("<strong>")) : span.start]
    return bool(_OPENING_MARK.search(before) and _CLOSING_MARK.match(document.text, span.end))
