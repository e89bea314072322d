"""Synonyms, antonyms, hypernyms and derived forms from WordNet's database folder."""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from factwise.errors import file_error
from factwise.files.lines import read_lines
from factwise.knowledge.importers.statements import MAX_STATEMENT_CHARACTERS, storable
from factwise.knowledge.records import Record, Skip
from factwise.knowledge.wording import triple_entry

SOURCE = "wordnet"
FILE_ENDINGS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
HYPERNYM_POINTERS = ("@", "@i")
_WORD_POINTERS = {"!": "Antonym", "+": "DerivedFrom", "\\": "DerivedFrom"}
_HYPONYM_POINTERS = ("~", "~i")  # Each says again what a hypernym pointer says.


class Pointer(NamedTuple):
    """A relation to another synset. Word numbers start at 1, and 0 means the whole synset."""

    symbol: str
    target: str
    from_word: int
    to_word: int


class Synset(NamedTuple):
    words: list[str]
    pointers: list[Pointer]


def read_wordnet(folder: Path) -> Iterator[Record]:
    synsets = read_synsets(folder)
    for synset in synsets.values():
        yield Skip("a gloss")
        for triple in word_triples(synset, synsets):
            yield storable(triple_entry(*triple, SOURCE))
        for pointer in synset.pointers:
            if pointer.symbol in HYPERNYM_POINTERS:
                for word in synset.words:
                    for broader in synsets[pointer.target].words:
                        yield storable(triple_entry(word, "IsA", broader, SOURCE))
            elif not (pointer.symbol in _HYPONYM_POINTERS or _links_words(pointer)):
                yield Skip("a relation of another kind, such as part of")


def word_triples(synset: Synset, synsets: dict[str, Synset]) -> Iterator[tuple[str, str, str]]:
    """Synonyms, antonyms and derived forms, each pair in one fixed order so it is stored once."""
    for one, other in combinations(sorted(set(filter(None, synset.words))), 2):
        yield one, "Synonym", other
    for pointer in synset.pointers:
        if _links_words(pointer):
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


def _links_words(pointer: Pointer) -> bool:
    return pointer.symbol in _WORD_POINTERS and pointer.from_word > 0


def read_synsets(folder: Path) -> dict[str, Synset]:
    """Synsets by part of speech and offset, such as "n02084071"."""
    if not (folder / "data.noun").exists():
        raise file_error(folder, "is a folder, and not WordNet's; import its files one by one")
    synsets = {}
    for part, ending in FILE_ENDINGS.items():
        path = folder / f"data.{ending}"
        for number, line in enumerate(read_lines(path, limit=MAX_STATEMENT_CHARACTERS), start=1):
            if line.strip() and not line.startswith(" "):  # The licence is indented.
                try:
                    synsets[part + line[:8]] = _parse_synset(line)
                except (ValueError, IndexError):
                    raise file_error(
                        path, "not a WordNet synset; is it cut off?", row=number
                    ) from None
    for words, pointers in synsets.values():
        for _, target, from_word, to_word in pointers:
            targets = synsets[target].words if target in synsets else []
            if not (targets and 0 <= from_word <= len(words) and 0 <= to_word <= len(targets)):
                cause = "a synset points to one that is missing; is a data file cut off?"
                raise file_error(folder, cause)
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
