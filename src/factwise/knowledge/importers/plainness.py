"""Whether a file's first lines read as one fact each, and what they seem to be if not."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from factwise.errors import excerpt
from factwise.files.delimited import line_splits
from factwise.knowledge.importers.binary import SUGGEST
from factwise.knowledge.importers.options import Options

_TEXT_SUFFIXES = ("", ".txt", ".text")
_CODE = re.compile(
    r"""
      .*(?:[{}(\[]|\(\):?|\);)$ | \s*[\]})] | \[[\w. -]+\]$ | \S+=\S+$
    | \s*\w+\ =\ ["'\[] | \.\.\  | \\\w | \#! | .*\$\(
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"\W{0,2}\d[\d.,/: -]*\W?")
_NAME_AND_NUMBER = re.compile(r"((?:[A-Z][\w'.-]* ){0,3}[A-Z][\w'.-]*) (\W?\d[\d,.]*)")
_FINISHED = re.compile(r"[.!?]\W{0,3}$")
_WRAP_WIDTHS = range(50, 121)


def why_not_plain(lines: Sequence[str], options: Options) -> str | None:
    """The cause, and a remedy."""
    if cells := _first_row(lines):
        options.survey.columns = cells
        cause = f"seems to be a table that starts {excerpt(', '.join(cells))}"
        return f"{cause}; name its columns with --term and --definition"
    if _is_code(lines, is_called_text=options.suffix in _TEXT_SUFFIXES):
        return "seems to be code, markup or settings; save its facts as CSV or text"
    return f"seems to be prose with wrapped lines; {SUGGEST}" if _is_wrapped(lines) else None


def _is_code(lines: Sequence[str], *, is_called_text: bool) -> bool:
    code = sum(bool(_CODE.match(line.rstrip()[:500])) for line in lines)
    if is_called_text:
        return 3 * code > len(lines)
    odd = sum(line[0].isspace() or len(re.findall(r"\w+", line[:500])) < 2 for line in lines)
    return 8 * code > len(lines) or 5 * odd > len(lines)


def _is_wrapped(lines: Sequence[str]) -> bool:
    continuations = [
        after
        for before, after in pairwise(lines)
        if len(before) in _WRAP_WIDTHS and not _FINISHED.search(before) and after[0].islower()
    ]
    ends_sentences = any(map(_FINISHED.search, continuations))
    return ends_sentences and not lines[0][0].islower() and 3 * len(continuations) >= len(lines)


def _first_row(lines: Sequence[str]) -> list[str] | None:
    """The first row's cells, if most lines have as many."""
    splits = [(row.separator, list(row.cells)) for row in line_splits(lines)]
    splits += [("  ", re.split(r"\s{2,}", line.strip())) for line in lines]
    splits += [("  ", [*row.groups()]) for row in map(_NAME_AND_NUMBER.fullmatch, lines) if row]
    splits = [(mark, cells) for mark, cells in splits if len(cells) > 1 and all(cells[:2])]
    for shape, count in Counter((mark, len(cells)) for mark, cells in splits).most_common():
        rows = [cells for mark, cells in splits if (mark, len(cells)) == shape]
        if count > 1 and count >= 0.6 * len(lines) and _are_values(rows, shape[0], lines[-count:]):
            return rows[0]
    return None


def _are_values(rows: list[list[str]], mark: str, lines: Sequence[str]) -> bool:
    """Sentences have commas too, with a space after them and more words between them."""
    if mark == "\t":
        return True
    if 2 * sum(row[-1].rstrip().endswith(".") for row in rows) > len(rows):
        return False
    columns = zip(*rows[1:], strict=True)
    has_numbers = any(all(_NUMBER.fullmatch(cell.strip()) for cell in cells) for cells in columns)
    is_terse = sum(len(cell.split()) for row in rows for cell in row) <= 3 * sum(map(len, rows))
    is_tight = mark in ",;" and not any(
        re.search(rf"{mark} |\d{mark}\d{{3}}\b", line) for line in lines
    )
    return mark == "|" or is_tight or (is_terse and (has_numbers or len(rows[0]) > 2))
