"""Users' files as UTF-8 text, gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from factwise.errors import file_error

MAX_LINE_CHARACTERS = 500_000_000

GZIP_MAGIC = b"\x1f\x8b"
# What "surrogateescape" makes of bytes that are not UTF-8, and the zero bytes of UTF-16.
_NOT_UTF8 = re.compile("[\udc80-\udcff\0]")


def plain_suffix(path: Path) -> str:
    """The file's ending in lower case, less any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """Open a file for reading, and turn every failure to read it into one line."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            zipped = file.peek(2).startswith(GZIP_MAGIC)
            yield stack.enter_context(gzip.GzipFile(fileobj=file)) if zipped else file
    except FileNotFoundError:
        raise file_error(path, "no such file; check the path") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise file_error(path, "the gzip data is damaged or cut off; copy it again") from None
    except OSError as error:
        raise file_error(path, f"cannot be read: {error.strerror or error}") from None


def read_lines(path: Path, *, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    """Lines with their own line ends."""
    row = 0
    with open_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape", newline="")
        try:
            while line := text.readline(limit + 1):
                row += 1
                if len(line) > limit:
                    raise file_error(path, f"longer than {limit:,} characters; split it", row=row)
                if (not line.isascii() or "\0" in line) and _NOT_UTF8.search(line):
                    raise file_error(path, "not UTF-8 text; save the file as UTF-8", row=row)
                yield line
        except EOFError:
            cause = "the gzip data is cut off here; copy the file again"
            raise file_error(path, cause, row=row + 1) from None


def read_text(path: Path, *, limit: int = MAX_LINE_CHARACTERS) -> str:
    """The whole file, with its line ends untouched so that offsets hold."""
    text = io.StringIO(newline="")
    for line in read_lines(path, limit=limit):
        text.write(line)
        if text.tell() > limit:
            raise file_error(path, f"longer than the limit of {limit:,} characters; split it")
    return text.getvalue()
