"""Telling images, documents and other files that hold no text from those that can be imported."""

import re

from factwise.errors import file_error
from factwise.files import tables
from factwise.files.lines import InputFile

SUGGEST = "`factwise kb suggest` finds the terms that it defines"
_SAVE = "save its facts as xlsx, CSV or text"
_HEAD_BYTES = 8_192
_OTHER_PROGRAMS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".rtf", ".db")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")
_UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[\t-~]){4}")


def refuse_binary(file: InputFile, suffix: str) -> None:
    head = file.head(_HEAD_BYTES)
    if _UTF16.match(head) or head.startswith(tables.PARQUET_MAGIC):
        return
    name, noun = suffix[1:] if suffix in _OTHER_PROGRAMS else "", "file"
    # Some marks are only two letters, such as the "BM" of a bitmap, so text is not looked up.
    if head.startswith((b"%PDF-", b"{\\rtf")) or _CONTROL.search(head[:256]):
        import filetype

        if kind := filetype.guess(head):
            family = kind.mime.partition("/")[0]
            name, noun = kind.extension, family if family in ("image", "audio", "video") else noun
    is_workbook = suffix in tables.BINARY_SUFFIXES or b"xl/" in head
    if name == "xlsx" or (is_workbook and name in ("", "zip")):
        return
    if name:
        article = "an" if name[0] in "aefhilmnorsx" else "a"
        cause = f"seems to be {article} {name.upper()} {noun}, which cannot be imported"
        raise file_error(file.path, f"{cause}; {SUGGEST if name in ('pdf', 'docx') else _SAVE}")
    if len(_CONTROL.findall(head)) > max(3, len(head) // 20):
        raise file_error(file.path, f"seems to be binary data; {_SAVE}")
