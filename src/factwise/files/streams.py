"""Byte streams that can be looked into before they are read, and that cannot expand without end."""

import gzip
import io
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from factwise.errors import file_error

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Real text shrinks to a third, and tables to a fiftieth. A run of one byte shrinks a thousandfold.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 10_000_000


def check_expansion(path: Path, expanded: int, size: int, remedy: str) -> None:
    if expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * size):
        raise file_error(
            path, f"expands past the limit of {MAX_EXPANSION} times its size; {remedy}"
        )


class Resumed(io.RawIOBase):
    """The bytes already taken from a stream, then the rest of it, which is left open."""

    def __init__(self, taken: bytes, rest: io.BufferedIOBase) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        size = self._taken.readinto(buffer) or self._rest.readinto1(buffer)
        self.count += size
        return size


class _Gunzipped(io.RawIOBase):
    def __init__(self, path: Path, packed: io.BufferedIOBase) -> None:
        self._path, self._packed = path, Resumed(b"", packed)
        self._unpacked = gzip.GzipFile(fileobj=io.BufferedReader(self._packed))
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        size = self._unpacked.readinto1(buffer)
        self._count += size
        check_expansion(self._path, self._count, self._packed.count, "if it is right, unpack it")
        return size


def gunzipped(path: Path, packed: io.BufferedIOBase) -> io.BufferedIOBase:
    """The start is unpacked ahead, which spares the caller millions of lines before a refusal."""
    rest, ahead = io.BufferedReader(_Gunzipped(path, packed)), io.BytesIO()
    with suppress(EOFError):  # Met again by the caller, which knows the row.
        while ahead.tell() < 2 * FREE_EXPANSION_BYTES and (block := rest.read1()):
            ahead.write(block)
    return io.BufferedReader(Resumed(ahead.getvalue(), rest))
