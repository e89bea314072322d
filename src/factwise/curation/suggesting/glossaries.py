"""The entries of a document's glossary sections, and of its tables of terms."""

from collections.abc import Callable, Iterator

import regex

from factwise.curation.suggesting.proposals import Proposal, is_term
from factwise.documents import Block
from factwise.errors import FactwiseError
from factwise.files.rows import plain_name
from factwise.knowledge.importers import columns
from factwise.knowledge.importers.statements import NAMES_A_GLOSSARY
from factwise.knowledge.wording import definition_entry
from factwise.text.sentences import split_paragraph

_MOST_TITLE_WORDS = 6
_LONG_DEFINITION = 400
_ENTRY = regex.compile(
    r"""(?:[\d.]+[ ]|\(\w{1,3}\)[ ])?["“]?(?P<term>[^:"“”]{1,80}?)["”]?
    (?::[ ]|[ ](?:--?|[–=])[ ]|[ ]?—[ ]?)(?P<meaning>.+)""",
    regex.VERBOSE,
)
_INTRODUCTION = regex.compile(
    r"These |The following |This (?:section|page|list) |Below|Terms |Here "
)
_NO_TERM = regex.compile(
    r"notes?|examples?|see(?: also)?|related.*|warning|tip|important|todo|overview|sources?|owner"
    r"|(?:last )?updated|introduction|about.*|contents|references|questions|contact.*",
    regex.IGNORECASE,
)


def names_a_glossary(title: str) -> bool:
    return title.count(" ") < _MOST_TITLE_WORDS and bool(NAMES_A_GLOSSARY.search(title))


def row_entries(block: Block, *, in_glossary: bool) -> Iterator[Proposal]:
    """Outside a glossary, the columns must say that they hold terms."""
    cells = {plain_name(name): value for name, value in block.cells}
    try:
        roles = columns.roles_of(list(cells), {}) or {}
    except FactwiseError:
        return
    if "definition" in roles and (in_glossary or roles["term"] not in ("name", "title")):
        yield from _entry(cells[roles["term"]], cells[roles["definition"]])
    elif in_glossary and not roles and len(block.cells) == 2:
        yield from _entry(*(value for _, value in block.cells))


def glossary_entries(
    block: Block, text: str, heading: str | None, is_set_off: Callable[[str], bool]
) -> Iterator[Proposal]:
    """`heading` is given if it stands right above this block, inside the glossary."""
    match = _ENTRY.fullmatch(text)
    if match and is_term(match["term"]) and (not heading or _is_listed(block, match, is_set_off)):
        yield from _entry(match["term"], match["meaning"])
    elif heading and block.kind == "paragraph":
        if not _INTRODUCTION.match(text):
            yield from _entry(heading, text.removeprefix(": "))
    else:
        for end in (space.start() for space in regex.finditer(r"\.? (?=\p{Lu})", text[:80])):
            if is_set_off(text[:end]):
                yield from _entry(text[:end], text[end:].lstrip(". "))


def _is_listed(block: Block, match: regex.Match[str], is_set_off: Callable[[str], bool]) -> bool:
    """Whether the heading above is a group's, and this its first entry."""
    return block.kind == "item" or is_set_off(match["term"]) or match["term"].count(" ") < 2


def _entry(term: str, meaning: str) -> Iterator[Proposal]:
    if not is_term(term) or _NO_TERM.fullmatch(term) or not any(map(str.isalpha, meaning)):
        return
    if len(meaning) > _LONG_DEFINITION:
        ends = [span.end for span in split_paragraph(meaning)]
        meaning = meaning[: max(end for end in ends if end <= _LONG_DEFINITION or end == ends[0])]
    yield Proposal("glossary", term, meaning, definition_entry(term, meaning).text)
