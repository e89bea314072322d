"""The stanzas and values of an OBO file.

fastobo, and pronto on top of it, refuse a file for one synonym without its "[]", one tag of
OBO 1.0 or one space in an xref, all of which ontologies in use have.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factwise.errors import excerpt, file_error
from factwise.files.lines import InputFile
from factwise.knowledge.importers.statements import MAX_STATEMENT_CHARACTERS

_TAGGED = re.compile(r"([\w-]+)\s*:(.*)")
_STANZA = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_BEFORE_COMMENT = re.compile(r"(?:\\.|(?!\s!|\s\{[\w:]+=).)*+")
_QUOTE = re.compile(r'\\.|"')
_AFTER_QUOTE = re.compile(
    r'\s*+(?:(EXACT|BROAD|NARROW|RELATED)\b[^"\[{!]*+|[\w:-]++\s*+)?(?:[\[{!]|$)', re.IGNORECASE
)


class Clause(NamedTuple):
    row: int
    tag: str
    value: str


class Stanza(NamedTuple):
    kind: str
    clauses: list[Clause]

    def first(self, tag: str) -> str:
        return next((plain(clause.value) for clause in self.clauses if clause.tag == tag), "")


def stanzas(file: InputFile) -> Iterator[Stanza]:
    stanza = None
    for number, line in enumerate(map(str.strip, file.lines(MAX_STATEMENT_CHARACTERS)), start=1):
        if not line or line.startswith("!"):
            continue
        if match := _STANZA.fullmatch(line):
            if stanza:
                yield stanza
            stanza = Stanza(match[1].lower(), [])
        elif not (match := _TAGGED.fullmatch(line)):
            cause = f"expected 'tag: value', not {excerpt(line)}; is the file cut off?"
            raise file_error(file.path, cause, row=number)
        elif stanza:
            stanza.clauses.append(Clause(number, match[1].lower(), match[2]))
    if stanza:
        yield stanza


def plain(value: str) -> str:
    """Without its qualifiers and its comment."""
    match = _BEFORE_COMMENT.match(value)
    return _unescaped(match[0] if match else value)


def comment(value: str) -> str:
    return value.partition(" ! ")[2].strip()


def quoted(value: str) -> tuple[str, str] | None:
    """The text in quotes and any scope after it. The text may hold quotes that are not escaped."""
    value = value.strip()
    quotes = [match.start() for match in _QUOTE.finditer(value) if match[0] == '"']
    if quotes[:1] != [0]:
        return None
    for count, end in enumerate(quotes[1:], start=2):
        rest = _AFTER_QUOTE.match(value, end + 1)
        if rest and (rest[1] or (len(quotes) - count) % 2 == 0):
            return _unescaped(value[1:end]), (rest[1] or "").upper()
    return None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nWt" else match[1], text).strip()
