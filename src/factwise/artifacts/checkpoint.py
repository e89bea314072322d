"""A transformer's files as Hugging Face publishes them, read without torch or transformers."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from factwise.errors import FactwiseError, file_error
from factwise.files.json_files import read_json
from factwise.types import LABELS

LONGEST_INPUT = 512

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_LABEL_STEMS = ("entail", "neutral", "contradict")
_ROWS_AT_ONCE = 4096


class Checkpoint:
    """`name` is a folder or a repository, whose files are downloaded when they are first read.

    `instead` is what a user with no network can do.
    """

    def __init__(self, name: str, revision: str, instead: str = "") -> None:
        self.name, self.revision, self._instead = name, revision, instead
        self.is_folder = Path(name).is_dir()

    @cached_property
    def key(self) -> str:
        """Changes with anything that the files say."""
        if not self.is_folder:
            return self.revision
        digest = hashlib.sha256()
        for path in sorted(Path(self.name).iterdir()):
            if path.suffix == ".safetensors":  # Too large to read at each start.
                digest.update(f"{path.name} {path.stat().st_size} {path.stat().st_mtime}".encode())
            elif path.suffix in (".json", ".txt", ".model"):
                digest.update(path.name.encode() + path.read_bytes())
        return f"{self.revision}-{digest.hexdigest()[:12]}"

    @cached_property
    def config(self) -> dict[str, Any]:
        if not (path := self.file(_CONFIG)):
            raise FactwiseError(f"{self.name}: cannot be loaded as a backbone: no config.json")
        if self.is_folder and folder_revision(Path(self.name)) != self.revision:
            raise FactwiseError(f"{self.name}: the backbone has changed since training; restore it")
        return dict(read_json(path))

    @cached_property
    def weights(self) -> "Weights | None":
        """None if they are not in one safetensors file."""
        return Weights(path) if (path := self.file(_WEIGHTS)) else None

    def file(self, name: str, *, download: bool = True) -> Path | None:
        """None if the checkpoint has no such file."""
        if self.is_folder:
            return path if (path := Path(self.name, name)).is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            # What is cached, or cached as missing, needs no network.
            known = try_to_load_from_cache(self.name, name, revision=self.revision)
            if known is None and download:
                from huggingface_hub import hf_hub_download

                known = hf_hub_download(self.name, name, revision=self.revision)
        except Exception as error:  # The hub and its HTTP client each raise their own.
            if name != _CONFIG and _is_not_found(error):
                return None
            raise download_error(self.name, error, self._instead) from error
        return Path(known) if isinstance(known, str) else None


class Weights:
    """A safetensors file. It is opened for each read, so that what was read leaves memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with safe_open(path, "numpy") as file:
                names = file.keys()
                self.shapes = {name: tuple(file.get_slice(name).get_shape()) for name in names}
                self.types = {file.get_slice(name).get_dtype() for name in names}
        except (SafetensorError, FileNotFoundError):
            raise file_error(path, "missing, damaged or cut short; fetch it again") from None

    def __contains__(self, name: str) -> bool:
        return name in self.shapes

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        with safe_open(self.path, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def rows(self, name: str) -> Iterator[NDArray[Any]]:
        """A large matrix, some rows at a time."""
        count = self.shapes[name][0]
        for start in range(0, count, _ROWS_AT_ONCE):
            with safe_open(self.path, "numpy") as file:
                yield file.get_slice(name)[start : min(count, start + _ROWS_AT_ONCE)]


def folder_revision(folder: Path) -> str:
    """The hash of its weights."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


def download_error(name: str, error: Exception, instead: str) -> FactwiseError:
    cause = str(error).strip().partition("\n")[0][:160]
    remedy = f", or use --model {instead}, which needs no download" if instead else ""
    return FactwiseError(
        f"{name} cannot be loaded from Hugging Face ({cause}); check the name and the "
        f"network{remedy}"
    )


def label_order(name: str, labels: dict[Any, str]) -> list[int]:
    """Where a model with this `id2label` has each of `LABELS`."""
    order = [
        int(index)
        for stem in _LABEL_STEMS
        for index, label in labels.items()
        if label.lower().startswith(stem)
    ]
    if len(order) != len(LABELS) or len(labels) != len(LABELS):
        raise FactwiseError(
            f"{name}: its labels are {', '.join(labels.values())}; id2label in its config must "
            f"name {', '.join(LABELS)}"
        )
    return order


def _is_not_found(error: BaseException) -> bool:
    """A mirror's plain 404 arrives as the cause of another error."""
    responses = (getattr(own, "response", None) for own in (error, error.__cause__))
    return any(getattr(response, "status_code", None) == 404 for response in responses)
