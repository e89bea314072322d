"""Build the compact WordNet background that ships in the package.

    python scripts/build_background.py /usr/share/wordnet src/factwise/shipped/wordnet.db.gz

It keeps the common senses of common words, and follows hypernyms several levels up, because a
model reads only facts that join its two texts directly ("poodle is a kind of animal").
"""

import argparse
import gzip
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from factwise.files.atomic import atomic_path
from factwise.knowledge.database import Database
from factwise.knowledge.importers import wordnet
from factwise.knowledge.importers.wordnet import Synset
from factwise.knowledge.records import Entry
from factwise.knowledge.wording import triple_entry
from factwise.knowledge.writes import insert
from factwise.text.lemmas import is_known
from factwise.text.terms import STOP_WORDS, contains_term, term_key

UNTAGGED_SENSES = 2
TAGGED_SENSES = 5
HYPERNYM_LEVELS = {"n": 6, "v": 2}
# Nearly every noun is one of these, so they tell a model nothing.
TOO_BROAD = {"entity", "abstraction", "whole", "unit", "matter", "being", "organism", "relation"}

Sense = tuple[str, str]


def read_senses(folder: Path) -> tuple[set[Sense], set[Sense]]:
    """(word, synset) pairs to keep, and those of them that WordNet's tagged corpus attests."""
    kept, attested = set(), set()
    for part, ending in wordnet.FILE_ENDINGS.items():
        for line in (folder / f"index.{ending}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):
                fields = line.split()
                word, count = fields[0].replace("_", " "), int(fields[2])
                senses = [(word, part + offset) for offset in fields[-count:]]  # commonest first
                tagged = min(int(fields[-count - 1]), TAGGED_SENSES)
                attested.update(senses[:tagged])
                if tagged or is_known(word):
                    kept.update(senses[: max(tagged, UNTAGGED_SENSES)])
    return kept, attested


def ancestors(name: str, synsets: dict[str, Synset]) -> Iterator[tuple[int, str]]:
    level = [name]
    for height in range(1, HYPERNYM_LEVELS.get(name[0], 0) + 1):
        pointers = [pointer for member in level for pointer in synsets[member].pointers]
        level = [p.target for p in pointers if p.symbol in wordnet.HYPERNYM_POINTERS]
        yield from ((height, member) for member in level)


def compact_triples(folder: Path) -> Iterator[tuple[str, str, str]]:
    kept, attested = read_senses(folder)
    synsets = {
        # Dropped words leave a blank, as pointers address words by position.
        name: Synset([word if (word.lower(), name) in kept else "" for word in words], pointers)
        for name, (words, pointers) in wordnet.read_synsets(folder).items()
    }
    for name, synset in synsets.items():
        yield from wordnet.word_triples(synset, synsets)
        for height, ancestor in ancestors(name, synsets):
            names = synsets[ancestor].words
            for broader in names if height == 1 else names[:1]:
                near_or_common = height == 1 or (
                    (broader.lower(), ancestor) in attested and " " not in broader
                )
                if near_or_common and broader not in TOO_BROAD:
                    yield from ((word, "IsA", broader) for word in synset.words)


def retrievable_entries(folder: Path) -> Iterator[Entry]:
    seen = set()
    for subject, relation, object_ in sorted(set(compact_triples(folder))):
        one, other = term_key(subject), term_key(object_)
        findable = all(key and key.split()[-1] not in STOP_WORDS for key in (one, other))
        nested = contains_term(one, other) or contains_term(other, one)
        if findable and not nested and (one, relation, other) not in seen:
            seen.add((one, relation, other))
            yield triple_entry(subject, relation, object_)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with data.noun and index.noun")
    parser.add_argument("output", type=Path, help="the gzipped knowledge base to write")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "wordnet.db")
        database = Database(path, create=True)
        with database.writing() as db:
            report = insert(db, retrievable_entries(arguments.wordnet), wordnet.SOURCE)
        database.close()
        with closing(sqlite3.connect(path)) as db:
            db.execute("VACUUM")
        with atomic_path(arguments.output) as draft:
            draft.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    print(f"{report.added:,} facts, {arguments.output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
