"""What reading a document gives."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from factwise.text.traced import Traced
from factwise.types import Span

Kind = Literal["heading", "paragraph", "item", "row", "code"]

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, table row or piece of code, at `[start:end]`.

    `headings` begins with the title. `lead` introduces the block's list or table, or is the
    question that it answers. `cells` gives a row's column names and values.
    """

    kind: Kind
    traced: Traced = field(repr=False)
    start: int
    end: int
    headings: tuple[str, ...] = ()
    lead: str = ""
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def text(self) -> str:
        """Without markup, on one line. A row reads "Column: value; Column: value."."""
        return self.traced.text

    def locate(self, start: int, end: int) -> Span:
        """Where `text[start:end]` stands in the document."""
        return self.traced.locate(start, end) or Span(self.start, self.end)


@dataclass(frozen=True, eq=False)
class ParsedDocument:
    """`text` is what offsets index: as given, or as extracted from PDF, Word and HTML.

    `digest` is the same for the same content. `warnings` names parts that could not be read.
    """

    text: str = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)
    page_starts: tuple[int, ...] = field(default=(), repr=False)
    is_extracted: bool = False
    warnings: tuple[str, ...] = ()
    digest: str = ""
    path: Path | None = None

    def __str__(self) -> str:
        return self.text

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) if self.page_starts else None

    def line_at(self, offset: int) -> int | None:
        """`None` in extracted text, whose lines are not the file's."""
        return None if self.is_extracted else 1 + bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("i", (match.end() for match in LINE_END.finditer(self.text)))


class Documents(Mapping[str, ParsedDocument]):
    """Documents by name. `problems` has a line for each file or page that was not read."""

    def __init__(
        self, documents: Mapping[str, ParsedDocument], problems: Iterable[str] = ()
    ) -> None:
        self._documents = dict(documents)
        self.problems = list(problems)

    def __getitem__(self, name: str) -> ParsedDocument:
        return self._documents[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._documents)

    def __len__(self) -> int:
        return len(self._documents)

    def __repr__(self) -> str:
        return f"<{len(self)} documents, {len(self.problems)} problems>"
