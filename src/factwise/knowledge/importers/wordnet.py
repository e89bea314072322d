"""Synonyms, antonyms, hypernyms and derived forms from WordNet's database folder."""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from factwise.errors import file_error
from factwise.files.lines import read_lines
from factwise.knowledge.records import Entry
from factwise.knowledge.wording import triple_entry

SOURCE = "wordnet"
FILE_ENDINGS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
HYPERNYM_POINTERS = ("@", "@i")
_WORD_POINTERS = {"!": "Antonym", "+": "DerivedFrom", "\\": "DerivedFrom"}


class Pointer(NamedTuple):
    """A relation to another synset. Word numbers start at 1, and 0 means the whole synset."""

    symbol: str
    target: str
    from_word: int
    to_word: int


class Synset(NamedTuple):
    words: list[str]
    pointers: list[Pointer]


def read_wordnet(folder: Path) -> Iterator[Entry]:
    synsets = read_synsets(folder)
    for synset in synsets.values():
        for triple in word_triples(synset, synsets):
            yield triple_entry(*triple, SOURCE)
        for pointer in synset.pointers:
            if pointer.symbol in HYPERNYM_POINTERS:
                for word in synset.words:
                    for broader in synsets[pointer.target].words:
                        yield triple_entry(word, "IsA", broader, SOURCE)


def word_triples(synset: Synset, synsets: dict[str, Synset]) -> Iterator[tuple[str, str, str]]:
    """Synonyms, antonyms and derived forms, each pair in one fixed order so it is stored once."""
    for one, other in combinations(sorted(set(filter(None, synset.words))), 2):
        yield one, "Synonym", other
    for pointer in synset.pointers:
        if pointer.symbol in _WORD_POINTERS and pointer.from_word:
            relation = _WORD_POINTERS[pointer.symbol]
            pair = {
                synset.words[pointer.from_word - 1],
                synsets[pointer.target].words[pointer.to_word - 1],
            }
            if len(pair) == 2 and all(pair):
                # WordNet gives derivation no direction; the longer word is taken as the derived.
                longer_first = relation == "DerivedFrom"
                one, other = sorted(pair, key=lambda word: (-len(word) * longer_first, word))
                yield one, relation, other


def read_synsets(folder: Path) -> dict[str, Synset]:
    """Synsets by part of speech and offset, such as "n02084071"."""
    synsets = {}
    for part, ending in FILE_ENDINGS.items():
        path = folder / f"data.{ending}"
        for number, line in enumerate(read_lines(path), start=1):
            if line.strip() and not line.startswith(" "):  # The licence is indented.
                try:
                    synsets[part + line[:8]] = _parse_synset(line)
                except (ValueError, IndexError):
                    raise file_error(
                        path, "not a WordNet synset; is it cut off?", row=number
                    ) from None
    if any(p.target not in synsets for synset in synsets.values() for p in synset.pointers):
        raise file_error(folder, "a synset points to one that is missing; is a data file cut off?")
    return synsets


def _parse_synset(line: str) -> Synset:
    fields = line[: line.index("|")].split()
    pointers_at = 4 + 2 * int(fields[3], 16)
    # Adjectives may carry their position, as in "galore(ip)".
    words = [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in fields[4:pointers_at:2]]
    pointers = []
    for index in range(int(fields[pointers_at])):
        symbol, offset, part, ends = fields[pointers_at + 1 + 4 * index :][:4]
        target = part.replace("s", "a") + offset
        pointers.append(Pointer(symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
    return Synset(words, pointers)
