"""Writes that either happen whole or leave the old content in place."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from factwise.errors import file_error

_OPEN_FILES = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to; it takes the place of `path` on success."""
    if is_stream(path):
        raise file_error(path, "is a pipe or a device; name a file")
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        for written in draft.iterdir() if draft.is_dir() else [draft]:
            with written.open("rb+") as file:
                os.fsync(file.fileno())
        if draft.is_dir() and target.is_dir():
            _swap_folders(draft, target)
        else:
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise file_error(path, f"cannot be written: {error.strerror or error}") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


@contextmanager
def atomic_text(path: Path) -> Iterator[TextIO]:
    """A pipe or a device cannot be replaced, so it is written to."""
    if is_stream(path):
        with path.open("a", encoding="utf-8", newline="") as file:
            yield file
        return
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


def is_stream(path: Path) -> bool:
    """Also a file that the shell has opened for this process, as `/dev/stdout` may be."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or (path.is_file() and path.absolute().parent in _OPEN_FILES)


def _swap_folders(draft: Path, target: Path) -> None:
    # A folder cannot be renamed over another, so the old one steps aside until the new one is in.
    old = draft.with_suffix(".old")
    target.rename(old)
    draft.rename(target)
    shutil.rmtree(old)
