"""Public knowledge that `kb fetch` downloads to the user's cache."""

import hashlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import urlopen

from factwise.errors import FactwiseError
from factwise.files.atomic import atomic_path
from factwise.files.places import cache_folder

MAX_DOWNLOAD_BYTES = 4_000_000_000
_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 20


class Download(NamedTuple):
    file_name: str
    url: str
    sha256: str


DOWNLOADS = {
    "conceptnet": Download(
        "conceptnet-assertions-5.7.0.csv.gz",
        "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
        "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
    )
}


def fetch(download: Download, progress: Callable[[int, int | None], None]) -> Path:
    """The checked file, from the cache if it is there. `progress` gets bytes done and in all."""
    path, wanted = cache_folder() / "downloads" / download.file_name, download.sha256.lower()
    if path.is_file() and _sha256(path) == wanted:
        return path
    with atomic_path(path) as draft:
        _save(download.url, draft, progress)
        if (found := _sha256(draft)) != wanted:
            raise FactwiseError(
                f"{download.url}: its SHA-256 is {found}, not {wanted}; try again, or give "
                "--sha256 if you trust this file"
            )
    return path


def _save(url: str, path: Path, progress: Callable[[int, int | None], None]) -> None:
    with path.open("wb") as file:
        try:
            if urlsplit(url).scheme not in ("http", "https"):
                raise ValueError("not an http or https address")
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                total = response.length
                while block := response.read(_BLOCK_BYTES):
                    file.write(block)
                    progress(file.tell(), total)
                    if max(file.tell(), total or 0) > MAX_DOWNLOAD_BYTES:
                        raise ValueError(f"over the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
                if total and file.tell() < total:
                    raise ValueError("the connection was cut off")
        except (OSError, HTTPException, ValueError) as error:
            raise FactwiseError(
                f"{url} cannot be downloaded ({getattr(error, 'reason', error)}); try again, or "
                "get the file another way and use `factwise kb import`"
            ) from None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
