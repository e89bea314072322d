"""Text that remembers where each of its characters stood in a document."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from factwise.types import Span

_WRITTEN = -1


@dataclass(frozen=True, slots=True)
class Traced:
    """Character i stands for the document's `[starts[i]:ends[i]]`; both are -1 if we wrote it."""

    text: str
    starts: "array[int]"
    ends: "array[int]"

    @classmethod
    def copied(cls, text: str, start: int = 0) -> "Traced":
        """`text` as it stands in the document at `start`."""
        places = array("i", range(start, start + len(text) + 1))
        return cls(text, places[:-1], places[1:])

    @classmethod
    def standing_for(cls, text: str, start: int, end: int) -> "Traced":
        """`text` where the document has something else, such as "&" for "&amp;"."""
        return cls(text, array("i", [start]) * len(text), array("i", [end]) * len(text))

    @classmethod
    def written(cls, text: str) -> "Traced":
        return cls.standing_for(text, _WRITTEN, _WRITTEN)

    @classmethod
    def joined(cls, parts: Iterable["Traced | str"]) -> "Traced":
        texts, starts, ends = [], array("i"), array("i")
        for part in parts:
            traced = cls.written(part) if isinstance(part, str) else part
            texts.append(traced.text)
            starts += traced.starts
            ends += traced.ends
        return cls("".join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.starts[part], self.ends[part])

    def strip(self) -> "Traced":
        first, stop = len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())
        return self if (first, stop) == (0, len(self.text)) else self[first:stop]

    def lines(self) -> Iterator["Traced"]:
        first = 0
        for line in self.text.split("\n"):
            yield self[first : first + len(line)]
            first += len(line) + 1

    def replaced(
        self, pattern: re.Pattern[str], by: str | Callable[[re.Match[str]], str]
    ) -> "Traced":
        """As `pattern.sub`. A replacement stands for all that it replaces."""
        matches = list(pattern.finditer(self.text))
        if not matches:
            return self
        parts, done = [], 0
        for match in matches:
            new = by if isinstance(by, str) else by(match)
            span = self.locate(*match.span()) or Span(_WRITTEN, _WRITTEN)
            parts += [self[done : match.start()], Traced.standing_for(new, span.start, span.end)]
            done = match.end()
        return Traced.joined([*parts, self[done:]])

    def locate(self, start: int = 0, end: int | None = None) -> Span | None:
        """Where `text[start:end]` stands in the document; `None` if we wrote all of it."""
        places = range(len(self.text))[start:end]
        first = next((place for place in places if self._is_quoted(place)), None)
        if first is None:
            return None
        last = next(place for place in reversed(places) if self._is_quoted(place))
        return Span(self.starts[first], max(self.ends[first], self.ends[last]))

    def quoted(self) -> list[Span]:
        """The stretches of `text` that are the document's own words, each within a line."""
        spans, first = [], 0
        owned = (
            character == " " or (start != _WRITTEN and character != "\n")
            for character, start in zip(self.text, self.starts, strict=True)
        )
        for own, run in groupby(owned):
            stop = first + sum(1 for _ in run)
            if own and (words := self.text[first:stop].strip()):
                start = self.text.index(words, first)
                spans.append(Span(start, start + len(words)))
            first = stop
        return spans

    def _is_quoted(self, place: int) -> bool:
        return self.starts[place] != _WRITTEN and not self.text[place].isspace()
