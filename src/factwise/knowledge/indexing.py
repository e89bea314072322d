"""The word index: how a fact is filed in it, and how it is asked."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from factwise.knowledge.records import Triple
from factwise.knowledge.wording import RELATION_WORDS
from factwise.text.keywords import Case, Keyword, is_phrasing, keywords
from factwise.text.terms import MAX_TERM_WORDS, STOP_WORDS

# `keys` holds lemmas and `forms` the words as written, for search by prefix. The marks of letter
# case and the bar after the head are no token characters, so only `parsed` sees them.
WORD_INDEX = """words USING fts5 (keys, forms, tokenize = "ascii tokenchars '-.,<>=+#&'")"""
_AFTER_HEAD = "|"
_MARKS = "".join(Case)

_HEAD = re.compile(
    r"""(.{1,80}?)(?:
          :\s | \s*= | \s[-–—]+\s | \s*(?:->|→) | \s\(
        | ,?[ ](?:means?|stands?[ ]for|refers?[ ]to)[ ]
        | [ ]is[ ](?:the|our|what|where|how|short[ ]for|another[ ]name)[ ]
    )""",
    re.VERBOSE,
)
_of_side = lru_cache(maxsize=1 << 15)(keywords)


class Filed(NamedTuple):
    """A fact's keys with their letter case, and those of its head: the term that it explains."""

    cases: dict[str, Case]
    head: tuple[str, ...]


def index_row(text: str, triple: Triple | None = None) -> tuple[str, str]:
    """The `keys` and `forms` of a fact."""
    if triple:
        head = _of_side(triple.subject)
        relation = [] if triple.relation in RELATION_WORDS else _of_side(triple.relation)
        words = head + relation + _of_side(triple.object)
    else:
        words = keywords(text)
        head = keywords(match[1]) if (match := _HEAD.match(text)) else []
    marked = [word.case + word.key for word in words]
    if 0 < len(head) <= MAX_TERM_WORDS:
        marked.insert(len(head), _AFTER_HEAD)
    return " ".join(marked), " ".join(word.form for word in words)


@lru_cache(maxsize=1 << 14)
def parsed(keys: str) -> Filed:
    cases: dict[str, Case] = {}
    head: tuple[str, ...] = ()
    for marked in keys.split():
        if marked == _AFTER_HEAD:
            head = tuple(cases)
        elif marked[0] in _MARKS:
            cases.setdefault(marked[1:], Case(marked[0]))
        else:
            cases[marked] = Case.LOWER
    return Filed(cases, head)


def any_key(keys: Iterable[str]) -> str:
    """The index's query for the facts that hold one of these keys, of which there must be some."""
    return f"keys : ({' OR '.join(map(_quoted, keys))})"


def opening_keys(keys: Iterable[str]) -> str:
    """The index's query for the facts that open with these keys."""
    return f"keys : ^{_quoted(' '.join(keys))}"


def term_query(term: str, *, prefix: bool) -> str | None:
    """The index's query for a term's words in a row. With `prefix`, the last may be unfinished."""
    words = keywords(term) or keywords(term.upper())  # Who looks for "who" means the WHO.
    if not words:
        return None
    keys = _quoted(" ".join(word.key for word in words))
    if all(is_phrasing(word.key) for word in words):
        return opening_keys(word.key for word in words)
    if prefix and _may_go_on(words[-1]):
        return f"keys : {keys} OR forms : {_quoted(' '.join(word.form for word in words))} *"
    return f"keys : {keys}"


def _may_go_on(word: Keyword) -> bool:
    return word.form[0].isalpha() and word.form not in STOP_WORDS


def _quoted(words: str) -> str:
    return '"' + words.replace('"', '""') + '"'
