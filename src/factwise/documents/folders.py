"""`read_documents`: files and folders to documents by name."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from factwise.documents.blocks import Documents, ParsedDocument
from factwise.documents.cache import prune, read_document
from factwise.documents.formats import PARSERS, suffix_of, why_unread
from factwise.documents.limits import MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_CHARACTERS
from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.places import PathArgument

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, how much of it is done, and how much there is."""

_MOST_NAMED = 3


def read_documents(
    *paths: PathArgument | Iterable[PathArgument], progress: Progress | None = None
) -> Documents:
    """Read files and folders into a mapping from name to document.

    A file that is named must be readable. One that is found in a folder is reported under
    `problems`, and the rest are read.
    """
    roots = _roots(paths)
    problems: list[str] = []
    files: dict[Path, tuple[str, Path]] = {}
    for root in roots:
        for path in _documents_in(root, problems) if root.is_dir() else [root]:
            shown = path.relative_to(root) if len(roots) == 1 and path != root else path
            files.setdefault(Path(os.path.realpath(path)), (shown.as_posix(), path))

    documents, size = {}, 0
    for done, (name, path) in enumerate(files.values()):
        if progress:
            progress("reading", done, len(files))
        try:
            documents[name] = document = _read(path)
        except FactwiseError as error:
            if path in roots:
                raise
            problems.append(str(error))
            continue
        problems += [str(file_error(path, warning)) for warning in document.warnings]
        if (size := size + len(document.text)) > MAX_TOTAL_CHARACTERS:
            cause = f"the documents pass {MAX_TOTAL_CHARACTERS:,} characters here; name fewer"
            raise file_error(path, cause)
    if progress:
        progress("reading", len(files), len(files))
    prune()
    if not documents:
        cause = f"no file can be read; {problems[0]}" if problems else "holds no documents"
        raise file_error(", ".join(map(str, roots)), cause)
    return Documents(documents, problems)


def _roots(paths: Iterable[PathArgument | Iterable[PathArgument]]) -> list[Path]:
    roots = []
    for given in paths:
        is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
        for path in given if is_many else [given]:  # type: ignore[union-attr]
            text = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
            if not text or len(text) > 4_000 or "\0" in text or "\n" in text:
                raise FactwiseError(f"expected the path of a file or folder, not {excerpt(path)}")
            root = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown user)
            if not os.path.exists(root):  # noqa: PTH110 (Path's raises on a long name)
                raise file_error(root, "no such file or folder; check the path")
            roots.append(root)
    if not roots:
        raise FactwiseError("name at least one file or folder to read")
    return roots


def _documents_in(root: Path, problems: list[str]) -> Iterator[Path]:
    """Files of other types are reported, and many of one type share a line."""
    others: dict[str, list[Path]] = defaultdict(list)
    for count, path in enumerate(_files_in(root, problems)):
        if count >= MAX_FILES:
            raise file_error(root, f"has over {MAX_FILES:,} files; name a smaller folder")
        if (suffix := suffix_of(path.name)) in PARSERS:
            yield path
        else:
            others[suffix].append(path)
    for suffix, paths in others.items():
        cause = why_unread(suffix) or "is of an unknown type; name it to read it as text"
        if len(paths) > _MOST_NAMED:
            places = [f"{paths[0]} (and {len(paths) - 1:,} more .{suffix} files)"]
        else:
            places = list(map(str, paths))
        problems += [str(file_error(place, cause)) for place in places]


def _files_in(root: Path, problems: list[str]) -> Iterator[Path]:
    """In order of name, without hidden files, Word's lock files and links that leave the folder."""

    def report(path: str | Path, cause: str) -> None:
        problems.append(str(file_error(path, cause)))

    def unlisted(error: OSError) -> None:
        report(error.filename, f"cannot be read: {error.strerror}")

    inside = root.resolve()
    for folder, subfolders, names in os.walk(root, onerror=unlisted):
        subfolders[:] = sorted(name for name in subfolders if not _is_hidden(name))
        for name in [*sorted(name for name in names if not _is_hidden(name)), *subfolders]:
            path = Path(folder, name)
            target = Path(os.path.realpath(path))
            if not target.is_relative_to(inside):
                report(path, "skipped, as the link leaves the folder; name its target to read it")
            elif any(map(_is_hidden, target.relative_to(inside).parts)):
                report(path, "skipped, as it links to a hidden file")
            elif os.path.isfile(target):  # noqa: PTH113 (Path's raises without permission)
                yield path
            elif name not in subfolders:
                report(path, "skipped, as it is not a regular file")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "node_modules")


def _read(path: Path) -> ParsedDocument:
    try:
        with path.open("rb") as file:
            is_large = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            data = b"" if is_large else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise file_error(path, f"cannot be read: {error.strerror or error}") from None
    if is_large or len(data) > MAX_FILE_BYTES:
        raise file_error(path, f"has more than the limit of {MAX_FILE_BYTES:,} bytes; split it")
    return replace(read_document(str(path), data, keep=True), path=path)
