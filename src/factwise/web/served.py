"""The documents that the operator names. They are read again when their files change."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic

from factwise.documents import Documents, Progress, read_documents
from factwise.errors import FactwiseError
from factwise.retrieval.index import index_of
from factwise.web.scheduler import Scheduler

# Every request looks for changes, unless looking would take more than this share of the time.
_LOOKING_SHARE = 0.1
_QUICK_LOOK_SECONDS = 0.05


class ServedFolder:
    def __init__(self, paths: Sequence[Path], progress: Progress | None = None) -> None:
        self._paths = [path.expanduser() for path in paths]
        self._state = self._look()
        self.documents = self._read(progress) if paths else Documents({})
        self._next_look = 0.0
        self._updating: asyncio.Task[None] | None = None

    @property
    def is_named(self) -> bool:
        return bool(self._paths)

    @property
    def problems(self) -> list[str]:
        """Without where the folders lie on this machine."""
        lines = self.documents.problems
        for root in self._paths:
            lines = [line.removeprefix(f"{root}{os.sep}") for line in lines]
        return lines

    async def refresh(self, scheduler: Scheduler) -> None:
        if self._paths and monotonic() >= self._next_look:
            if self._updating is None or self._updating.done():
                self._updating = asyncio.create_task(scheduler.beside(self._update))
            await asyncio.shield(self._updating)  # It is for all, whoever leaves.

    def _update(self) -> None:
        start = monotonic()
        state = self._look()
        seconds = monotonic() - start
        if state != self._state:
            try:
                self.documents = self._read()
            except FactwiseError:
                # What was deleted must not go on being quoted.
                self.documents = Documents({}, ["no document in the server's folder can be read"])
            self._state = state
        if seconds > _QUICK_LOOK_SECONDS:
            self._next_look = monotonic() + seconds / _LOOKING_SHARE

    def _read(self, progress: Progress | None = None) -> Documents:
        documents = read_documents(self._paths, progress=progress)
        index_of(documents, progress=progress).search("")  # The first search builds the index.
        return documents

    def _look(self) -> dict[Path, tuple[int, ...]]:
        files = [path for path in self._paths if not path.is_dir()]
        for root in self._paths:
            for folder, subfolders, names in os.walk(root):
                subfolders[:] = [name for name in subfolders if not name.startswith(".")]
                files += [Path(folder, name) for name in names if not name.startswith(".")]
        state: dict[Path, tuple[int, ...]] = {}
        for file in files:
            with suppress(OSError):
                own = file.stat()
                state[file] = own.st_ino, own.st_size, own.st_mtime_ns, own.st_ctime_ns
        return state
