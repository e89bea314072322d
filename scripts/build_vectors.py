"""Build the 4-bit vector table that the shipped models share.

    python scripts/build_vectors.py glove.840B.300d.txt OUTPUT --pairs FILE... --questions FILE...

It holds GloVe's commonest words, and the words that recur in the given training files.
"""

import argparse
from collections import Counter
from pathlib import Path

from factwise.artifacts.vectors import VectorTable
from factwise.evaluation.readers.pairs import read_pairs
from factwise.evaluation.readers.question_files import read_questions
from factwise.files.atomic import atomic_path
from factwise.text.tokens import words_of
from factwise.training.glove import read_glove
from factwise.types import Question

COMMONEST_WORDS = 85_000
RECURS_IN_TEXTS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glove", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--pairs", type=Path, nargs="*", default=[])
    parser.add_argument("--questions", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()

    texts = {t for f in arguments.pairs for p in read_pairs(f) for t in (p.premise, p.hypothesis)}
    for path in arguments.questions:
        for question in read_questions(path):
            if isinstance(question, Question):
                texts.update([question.question, question.documents[0].text()])
    counts = Counter(word for text in texts for word in set(words_of(text)))

    def wanted(word: str, kept: int) -> bool:
        is_common_token = kept < COMMONEST_WORDS and words_of(word) == [word]
        return is_common_token or counts[word] >= RECURS_IN_TEXTS

    table = VectorTable.quantise(*read_glove(arguments.glove, wanted), bits=4)
    with atomic_path(arguments.output) as draft:
        table.save(draft)
    covered = sum(counts[word] for word in table.words) / max(counts.total(), 1)
    size = arguments.output.stat().st_size / 1e6
    print(f"{len(table.words):,} words, {size:.1f} MB, {covered:.1%} of the training files' words")


if __name__ == "__main__":
    main()
