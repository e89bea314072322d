"""Files are parsed once: what they gave is kept by their content, in memory and on disk."""

import gzip
import hashlib
import json
import os
import threading
import time
import zlib
from array import array
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from cachetools import LRUCache

from factwise.documents.blocks import Block, ParsedDocument
from factwise.documents.formats import parse, suffix_of
from factwise.documents.limits import UnreadableError
from factwise.errors import FactwiseError, file_error
from factwise.files.atomic import atomic_path
from factwise.files.places import cache_folder
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS
from factwise.text.traced import Traced

# A smaller file is parsed about as fast as it would be loaded.
_SMALLEST_KEPT = 2_000
_MOST_BYTES_KEPT, _DAYS_KEPT = 500_000_000, 30

_RECENT: LRUCache[str, ParsedDocument] = LRUCache(
    MAX_DOCUMENT_CHARACTERS, lambda document: min(MAX_DOCUMENT_CHARACTERS, 500 + len(document.text))
)
_LOCK = threading.Lock()


def read_document(name: str, data: bytes, *, keep: bool = False) -> ParsedDocument:
    """`name` gives the file's type. Only with `keep` does any of it reach the disk."""
    digest = hashlib.sha256(f"{_parsers_version()} {suffix_of(name)!a} ".encode())
    digest.update(data)
    key = digest.hexdigest()
    with _LOCK:
        if document := _RECENT.get(key):
            return document
    path = _folder() / f"{key}.gz" if keep and len(data) >= _SMALLEST_KEPT else None
    if not (document := _load(path) if path else None):
        try:
            document = parse(name, data)
        except UnreadableError as error:
            raise file_error(name, str(error)) from None
        if path:
            _save(document, path)
    with _LOCK:
        _RECENT[key] = document = replace(document, digest=key)
    return document


def prune() -> None:
    """Remove what was not used for long, and the least recently used past the limit."""
    with suppress(OSError):
        files = sorted(
            ((path.stat(), path) for path in _folder().iterdir()), key=lambda f: -f[0].st_mtime
        )
        oldest, size = time.time() - _DAYS_KEPT * 86_400, 0
        for status, path in files:
            if (size := size + status.st_size) > _MOST_BYTES_KEPT or status.st_mtime < oldest:
                path.unlink(missing_ok=True)


def _folder() -> Path:
    return cache_folder() / "documents"


@cache
def _parsers_version() -> str:
    """Changes with the code that parses, so that nothing stale is loaded."""
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("documents/**/*.py"), *package.glob("text/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _save(document: ParsedDocument, path: Path) -> None:
    """A line of JSON, then each character's place. Reading needs no cache, so failure is silent."""
    import numpy as np

    blocks = [
        (own.kind, own.text, own.start, own.end, own.headings, own.lead, own.cells)
        for own in document.blocks
    ]
    fields = [document.text, blocks, document.page_starts, document.is_extracted, document.warnings]
    whole = Traced.joined(block.traced for block in document.blocks)
    # Places mostly rise by one, so their differences pack small.
    steps = np.diff(np.frombuffer(whole.starts + whole.ends, np.int32), prepend=np.int32(0))
    packed = gzip.compress(b"%b\n%b" % (json.dumps(fields).encode(), steps.tobytes()), 1)
    with suppress(OSError, FactwiseError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_path(path) as draft:
            draft.write_bytes(packed)


def _load(path: Path) -> ParsedDocument | None:
    import numpy as np

    try:
        line, _, steps = gzip.decompress(path.read_bytes()).partition(b"\n")
        text, stored, page_starts, is_extracted, warnings = json.loads(line)
        os.utime(path)
    except (OSError, EOFError, ValueError, zlib.error):
        return None
    places = array("i", np.frombuffer(steps, np.int32).cumsum(dtype=np.int32).tobytes())
    blocks, first, half = [], 0, len(places) // 2
    for kind, own, start, end, headings, lead, cells in stored:
        stop = first + len(own)
        traced = Traced(own, places[first:stop], places[half + first : half + stop])
        named = tuple((column, value) for column, value in cells)
        blocks.append(Block(kind, traced, start, end, tuple(headings), lead, named))
        first = stop
    return ParsedDocument(text, tuple(blocks), tuple(page_starts), is_extracted, tuple(warnings))
