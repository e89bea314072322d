"""Word vectors in GloVe's text format."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factwise.errors import file_error
from factwise.files.lines import read_lines
from factwise.text.tokens import normalise


def read_glove(
    path: Path, wanted: Callable[[str, int], bool]
) -> tuple[list[str], NDArray[np.float32]]:
    """Lower-cased words and their vectors, [words, size].

    `wanted` gets each word and the number kept so far. Files list common words first, so of
    several letter cases the first is kept.
    """
    vectors: dict[str, NDArray[np.float32]] = {}
    size = 0
    for number, line in enumerate(read_lines(path), start=1):
        fields = line.split(None, 1)
        if not fields or (not size and _is_count_header(line)):
            continue
        size = size or len(line.split()) - 1
        word = normalise(fields[0])
        if word in vectors or not wanted(word, len(vectors)):
            continue
        values = fields[-1].split()
        if len(values) > size and not _is_number(values[0]):
            continue  # GloVe 840B has a few "words" with spaces, which no token can be.
        try:
            vector = np.array(values, dtype=np.float32)
        except ValueError:
            vector = np.empty(0, dtype=np.float32)
        if not size or len(vector) != size or not np.isfinite(vector).all():
            cause = f"expected a word and {size or 'its'} numbers; is the line cut off?"
            raise file_error(path, cause, row=number)
        vectors[word] = vector
    if not vectors:
        raise file_error(path, "holds no word vectors; give a GloVe text file")
    return list(vectors), np.stack(list(vectors.values()))


def _is_count_header(line: str) -> bool:
    """Word2vec and fastText start with the number of words and their size."""
    fields = line.split()
    return len(fields) == 2 and all(field.isdigit() for field in fields)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
