"""Plain text, one fact a line."""

import re
from collections.abc import Iterator

from factwise.errors import FactwiseError, file_error
from factwise.files.lines import InputFile
from factwise.knowledge.importers.options import Options
from factwise.knowledge.importers.statements import MAX_STATEMENT_CHARACTERS
from factwise.knowledge.records import Entry, Record, Skip
from factwise.text.checks import checked_fact

_BULLET = re.compile(r"[-*•◦▪]\s+(?!\d)|[*•◦▪]\s+|\d{1,3}[.)]\s+(?=[^\W\d])")
_HEADING = re.compile(r"#+\s+\D")


def read_sentences(file: InputFile, options: Options) -> Iterator[Record]:
    for number, line in enumerate(file.lines(MAX_STATEMENT_CHARACTERS), start=1):
        if not (text := line.strip().removeprefix("\ufeff")):
            continue
        if not any(map(str.isalnum, text)):
            yield Skip("a line without words")
        elif _HEADING.match(text) and not text.startswith("# of "):
            yield Skip("a heading or comment")
        else:
            bullet = _BULLET.match(text)
            try:
                yield Entry(checked_fact(text[bullet.end() :] if bullet else text))
            except FactwiseError as error:
                raise file_error(file.path, str(error), row=number) from None
