"""A fact as it is found in one block of a document."""

from typing import NamedTuple

import regex

from factwise.curation.results import SuggestionKind
from factwise.documents import Block
from factwise.text.terms import STOP_WORDS
from factwise.text.wrapping import is_finished

MOST_TERM_WORDS = 6
MOST_ITEMS = 30
_OF_A_SENTENCE = regex.compile(
    r"\b(?:[Ii]s|[Aa]re|was|were|be|ha[sv]e?|[Yy]our?|[Ww]e|[Ss]ee|[Ii]t|[Tt]his|that|[Ii]f|can)\b"
    r"| means\b|[a-z]{3}\. |[?!;:=]|^\W"
)


class Proposal(NamedTuple):
    """`meaning` is the part of `text` that explains `term`."""

    kind: SuggestionKind
    term: str
    meaning: str
    text: str


def is_term(text: str) -> bool:
    """Whether this could be a name for something, and is no clause or clause number."""
    words = text.split()
    if not 0 < len(words) <= MOST_TERM_WORDS or _OF_A_SENTENCE.search(text):
        return False
    is_content = any(word.isupper() or word.lower() not in STOP_WORDS for word in words)
    return is_content and len(text) > 1 and any(map(str.isalpha, text))


def completed(text: str, following: tuple[Block, ...]) -> str:
    """A text that ends in a colon, with the items that it leads into. Empty if there are none."""
    if not text.endswith(":"):
        return text
    items: list[str] = []
    for block in following:
        if block.kind != "item" or not block.lead.endswith(text[-20:]):
            break
        is_closed = is_finished(block.text) or block.text.endswith((",", " and", " or"))
        items.append(block.text if is_closed else f"{block.text};")
    return " ".join([text, *items]).removesuffix(";") if items else ""
