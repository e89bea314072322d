"""Folders in the user's cache, which are made once and can always be made again."""

import json
import os
import shutil
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from factwise.errors import FactwiseError, file_error

Opened = TypeVar("Opened")

_MANIFEST = "manifest.json"
_REMEDY = "set FACTWISE_CACHE to a folder of your own"


def open_cached(
    folder: Path, make: Callable[[Path], None], open_: Callable[[Path], Opened]
) -> Opened:
    """Open what `make` writes into an empty folder. It is made if it is missing or damaged."""
    try:
        if _is_whole(folder, thorough=False):
            try:
                return open_(folder)
            except Exception:
                # A lack of memory or of permission is no reason to throw sound files away.
                if _is_whole(folder, thorough=True):
                    raise
        _make(folder, make)
        return open_(folder)
    except (FactwiseError, MemoryError):
        raise
    except OSError as error:
        cause = error.strerror or error
        raise file_error(folder, f"the cache cannot be used: {cause}; {_REMEDY}") from error
    except Exception as error:  # ONNX Runtime and tokenizers raise no narrower class.
        raise file_error(folder, f"cannot be loaded: {str(error)[:200]}") from error


def _make(folder: Path, make: Callable[[Path], None]) -> None:
    draft = folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}.part")
    draft.mkdir(parents=True)
    try:
        make(draft)
        files = {path.name: [path.stat().st_size, _checksum(path)] for path in draft.iterdir()}
        (draft / _MANIFEST).write_text(json.dumps(files))
        for path in draft.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        # Another process may have made it meanwhile, and be reading it.
        if _is_whole(folder, thorough=True):
            return
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
        try:
            draft.rename(folder)
        except OSError:
            if not _is_whole(folder, thorough=False):
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_whole(folder: Path, *, thorough: bool) -> bool:
    try:
        return all(
            (folder / name).stat().st_size == size
            and (not thorough or _checksum(folder / name) == checksum)
            for name, (size, checksum) in json.loads((folder / _MANIFEST).read_bytes()).items()
        )
    except (FileNotFoundError, ValueError):
        return False


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
