"""Plain text, one fact a line."""

from collections.abc import Iterator
from pathlib import Path

from factwise.errors import FactwiseError, file_error
from factwise.files.lines import read_lines
from factwise.knowledge.records import Entry, Record, Skip
from factwise.text.checks import checked_fact


def read_sentences(path: Path) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        if not any(character.isalnum() for character in line):
            yield Skip("a line without words")
            continue
        try:
            yield Entry(checked_fact(line.strip()))
        except FactwiseError as error:
            raise file_error(path, str(error), row=number) from None
