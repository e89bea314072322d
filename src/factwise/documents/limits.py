"""How large a document may be, and the error for one that cannot be read."""

from factwise.text.checks import MAX_DOCUMENT_CHARACTERS

MAX_FILE_BYTES = 200_000_000
MAX_MARKUP_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGES = 5_000
MAX_BLOCKS = 500_000
MAX_COLUMNS = 1_000
MAX_DEPTH = 100
MAX_FILES = 50_000
MAX_TOTAL_CHARACTERS = 100_000_000


class UnreadableError(Exception):
    """The cause and its remedy. Whoever knows the file's name adds it."""


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise UnreadableError(f"has more than the limit of {limit:,} {unit}; split it")


def check_characters(count: int) -> None:
    check_limit(count, MAX_DOCUMENT_CHARACTERS, "characters")
