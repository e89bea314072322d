"""The acronyms and coined names that documents often use."""

from collections import Counter
from collections.abc import Mapping

import regex

from factwise.curation.results import Unexplained
from factwise.curation.spelling import is_acronym, singular
from factwise.curation.suggesting.reading import evidence_at
from factwise.documents import Block, ParsedDocument
from factwise.pauses import pause
from factwise.retrieval.commonness import is_everyday, rank
from factwise.text.lemmas import is_known
from factwise.text.sentences import split_paragraph

FEWEST_USES = 3
# Any reader knows "PDF" and "Google", and no team needs to explain them.
_WELL_KNOWN_RANKS = 5_000
_CAPITALISED = regex.compile(r"(?<![\w./@&-])\p{Ll}?\p{Lu}(?:\w|&\w)++(?![@/]|\.\w|['’]t)")
_ROMAN = regex.compile(r"[IVX]+")


def frequent_terms(documents: Mapping[str, ParsedDocument]) -> list[Unexplained]:
    """The most used first."""
    counts: Counter[str] = Counter()
    firsts: dict[str, tuple[str, Block, int]] = {}
    for name, document in documents.items():
        pause()
        for block in document.blocks:
            if block.kind == "code":
                continue
            # A row repeats its columns' names.
            text = " ".join(value for _, value in block.cells) or block.text
            for word in _CAPITALISED.findall(text):
                counts[term := singular(word)] += 1
                if term not in firsts:
                    firsts[term] = name, block, block.text.find(word)
    for plural in [term for term in counts if term.endswith("s") and term[:-1] in counts]:
        counts[plural[:-1]] += counts.pop(plural)
    return [
        _with_evidence(term, count, documents, *firsts[term])
        for term, count in counts.most_common()
        if count >= FEWEST_USES and _needs_explaining(term)
    ]


def _needs_explaining(term: str) -> bool:
    word = term.lower()
    if rank(word) < _WELL_KNOWN_RANKS or _ROMAN.fullmatch(term):
        return False
    if is_acronym(term):
        return len(term) < 5 or not is_everyday(word)  # A longer word is only shouted.
    return not is_known(word)


def _with_evidence(
    term: str,
    count: int,
    documents: Mapping[str, ParsedDocument],
    name: str,
    block: Block,
    offset: int,
) -> Unexplained:
    span = next(span for span in split_paragraph(block.text) if span.end > offset)
    place = block.locate(span.start, span.end)
    return Unexplained(term, count, evidence_at(name, documents[name], place))
