"""Users' files, pipes and standard input as bytes or text, gzipped or not."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import cast

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.streams import Resumed, gunzipped

MAX_LINE_CHARACTERS = 200_000_000
MAX_WHOLE_FILE = 500_000_000

GZIP_MAGIC = b"\x1f\x8b"
# What "surrogateescape" makes of bytes that the encoding lacks, and the zero bytes of UTF-16.
_UNDECODED = re.compile("[\udc80-\udcff\0]")
_ENCODING_CHOICES = (
    "name its encoding, as in --encoding cp1252 for Excel's CSV "
    "or --encoding utf-16 for its Unicode text"
)


def plain_suffix(path: Path) -> str:
    """The file's ending in lower case, less any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


class InputFile:
    """An open file. It may be a pipe, so it is read once, though its head can be seen first.

    `path` names it in messages. `encoding` is `None` where the user has no way to choose one.
    """

    def __init__(self, path: Path, stream: io.BufferedIOBase, encoding: str | None) -> None:
        self.path, self.stream, self.encoding = path, stream, encoding
        if self.head(len(GZIP_MAGIC)) == GZIP_MAGIC:
            self.stream = gunzipped(path, self.stream)

    def head(self, size: int) -> bytes:
        head = self.stream.read(size)
        if self.stream.seekable():
            self.stream.seek(-len(head), io.SEEK_CUR)
        else:
            self.stream = io.BufferedReader(Resumed(head, self.stream))
        return head

    def head_text(self, size: int) -> str:
        """For telling the format, so bytes that cannot be decoded are no fault yet."""
        try:
            return self._decoded(io.BytesIO(self.head(size)), "replace").read().lstrip("\ufeff")
        except UnicodeError:
            raise self._undecodable(1) from None

    def content(self, limit: int = MAX_WHOLE_FILE) -> bytes:
        content = io.BytesIO()
        while block := self.stream.read(1 << 20):
            content.write(block)
            if content.tell() > limit:
                raise file_error(self.path, f"larger than the limit of {limit:,} bytes; split it")
        return content.getvalue()

    def lines(self, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
        """Lines with their own line ends."""
        text, row = self._decoded(self.stream, "surrogateescape"), 0
        try:
            while line := text.readline(limit + 1):
                row += 1
                if len(line) > limit:
                    cause = f"longer than the limit of {limit:,} characters; split it"
                    raise file_error(self.path, cause, row=row)
                if (not line.isascii() or "\0" in line) and _UNDECODED.search(line):
                    raise self._undecodable(row, " (it holds a NUL)" if "\0" in line else "")
                yield line.removeprefix("\ufeff") if row == 1 else line
        except UnicodeError:
            raise self._undecodable(row + 1) from None
        except EOFError:
            cause = "the gzip data is cut off here; copy the file again"
            raise file_error(self.path, cause, row=row + 1) from None

    def text(self, limit: int = MAX_WHOLE_FILE) -> str:
        return joined(self.path, self.lines(min(limit, MAX_LINE_CHARACTERS)), limit)

    def _decoded(self, stream: io.BufferedIOBase, errors: str) -> io.TextIOWrapper:
        try:
            binary = cast(io.BufferedReader, stream)
            return io.TextIOWrapper(binary, self.encoding or "utf-8", errors, newline="")
        except (LookupError, ValueError):
            cause = f"unknown encoding {excerpt(self.encoding)}; use one such as cp1252 or utf-16"
            raise FactwiseError(cause) from None

    def _undecodable(self, row: int, sign: str = "") -> FactwiseError:
        remedy = "save the file as UTF-8" + (f", or {_ENCODING_CHOICES}" if self.encoding else "")
        name = (self.encoding or "utf-8").upper()
        return file_error(self.path, f"not {name} text{sign}; {remedy}", row=row)


@contextmanager
def open_input(path: Path, encoding: str | None = None) -> Iterator[InputFile]:
    """Open a file, or standard input for `-`, and turn every failure to read it into one line."""
    try:
        if str(path) == "-":
            path = Path("standard input")
            stdin = Resumed(b"", cast(io.BufferedIOBase, sys.stdin.buffer))
            yield InputFile(path, io.BufferedReader(stdin), encoding)
        else:
            with path.open("rb") as file:
                yield InputFile(path, file, encoding)
    except FileNotFoundError:
        raise file_error(path, "no such file; check the path") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise file_error(path, "the gzip data is damaged or cut off; copy it again") from None
    except OSError as error:
        raise file_error(path, f"cannot be read: {error.strerror or error}") from None


def read_lines(path: Path, *, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    with open_input(path) as file:
        yield from file.lines(limit)


def read_text(path: Path, *, limit: int = MAX_WHOLE_FILE) -> str:
    """The whole file, with its line ends untouched so that offsets hold."""
    with open_input(path) as file:
        return file.text(limit)


def joined(path: Path, lines: Iterable[str], limit: int) -> str:
    """In batches, since a list of all the lines can take many times the room of their text."""
    batches, size, rest = [], 0, iter(lines)
    while batch := list(islice(rest, 16)):
        batches.append("".join(batch))
        if (size := size + len(batches[-1])) > limit:
            raise file_error(path, f"longer than the limit of {limit:,} characters; split it")
    return "".join(batches)
