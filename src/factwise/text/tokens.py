"""Lower-cased tokens that remember where they stand in the text."""

import sys
import unicodedata
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

_TOKEN = regex.compile(
    r"""
      [A-Za-z]++(?=[ ,.])                              # most tokens, first for speed
    | [\p{L}]{1,8}(?=[nN]['’][tT]\b)                   # "do" of "don't"
    | [nN]['’][tT]\b
    | ['’](?i:s|re|ve|ll|d|m)\b
    | \p{N}+(?:[.,]\p{N}+)+                            # 3.5 and 1,000 are one token
    | [cfCF](?:\+\+|\#)                                # C++ is not C
    | [\p{Han}\p{Hiragana}]\p{M}*                      # scripts without spaces
    | [[\p{L}\p{N}]--[\p{Han}\p{Hiragana}]][[\p{L}\p{N}\p{M}\xad]--[\p{Han}\p{Hiragana}]]*
    | (?![\s\p{C}])\X                                  # any other visible character
    """,
    regex.VERBOSE | regex.VERSION1,
)
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\xad": None})


@dataclass(frozen=True, slots=True)
class Tokens:
    """A stretch of `text`: token i is `text[starts[i]:ends[i]]`, normalised to `words[i]`."""

    text: str
    words: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]

    def __len__(self) -> int:
        return len(self.words)

    def stretch(self, first: int, stop: int) -> "Tokens":
        """Tokens `first` to `stop`, with offsets that still index the whole text."""
        part = slice(first, stop)
        return Tokens(self.text, self.words[part], self.starts[part], self.ends[part])

    def covered(self) -> str:
        """The text from the first token to the last."""
        return self.text[self.starts[0] : self.ends[-1]] if len(self) else ""

    def capitals(self) -> list[bool]:
        return [self.text[start].isupper() for start in self.starts]


@lru_cache(maxsize=1 << 15)
def normalise(token: str) -> str:
    if not token.isascii():
        token = unicodedata.normalize("NFKC", token.translate(_PLAIN_MARKS)).replace(" ", "")
    # Interned, so that a corpus in memory holds each word once.
    return sys.intern(token.lower())


def tokenize(text: str) -> Tokens:
    found = _TOKEN.findall(text)
    starts, ends, end = array("i"), array("i"), 0
    # Cheaper than match objects. Only spaces and control characters lie between tokens.
    for token in found:
        starts.append(start := text.index(token, end))
        ends.append(end := start + len(token))
    return Tokens(text, list(map(normalise, found)), starts, ends)


def words_of(text: str) -> list[str]:
    """The words of `tokenize`, for callers that need no offsets."""
    return list(map(normalise, _TOKEN.findall(text)))


def has_token(text: str) -> bool:
    return _TOKEN.search(text) is not None
