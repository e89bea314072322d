"""Scenes whose facts are stored in a crowd of others, to see which of them are found again."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.common import data
from factwise import KnowledgeBase
from factwise.files.lines import read_lines
from factwise.knowledge.wording import triple_entry
from factwise.training.scenes import read_scenes
from factwise.types import Pair

SCENES = Path(__file__).parents[1] / "data" / "scenes"
_PASSAGE_WORDS = range(60, 300)


class Case(NamedTuple):
    """A scene with one set of facts that settles it. Other sets would contradict this one."""

    kind: str
    premise: str
    claim: str
    facts: tuple[str, ...]


def cases() -> tuple[list[Case], list[Case]]:
    """One half to fit the ranking on, and one to measure it."""
    halves: tuple[list[Case], list[Case]] = [], []
    for path in sorted(SCENES.glob("*.txt")):
        for kind, pairs in read_scenes(path):
            # Seeded by the scene, so that new scenes move none to the other half.
            random = Random(pairs[0].premise)
            half = random.choice(halves)
            if kind != "irrelevant" and (settling := _settling(pairs)):
                pair = random.choice(settling)
                half.append(Case(kind, pair.premise, pair.hypothesis, pair.facts))
    for half in halves:
        Random(0).shuffle(half)
    return halves


def idle_cases(count: int, *, first: int) -> list[Case]:
    """MultiNLI training pairs, which need no fact."""
    rows = islice(read_lines(data("nli/mnli/train.jsonl.gz")), first, first + count)
    return [Case("idle", row["premise"], row["hypothesis"], ()) for row in map(json.loads, rows)]


@contextmanager
def crowded(stored: Sequence[Case], others: int) -> Iterator[KnowledgeBase]:
    """The cases' facts, among so many ConceptNet edges worded as sentences."""
    texts = [fact for case in stored for fact in case.facts] + general_facts()[:others]
    Random(0).shuffle(texts)
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        notes = Path(folder, "notes.jsonl")
        notes.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
        kb.import_file(notes)
        yield kb


def in_passage(premise: str) -> str:
    """The premise among unrelated sentences, as a checker meets it."""
    random = Random(premise)
    sentences, words = [premise], random.choice(_PASSAGE_WORDS)
    while len(" ".join(sentences).split()) < words:
        sentences.append(random.choice(_sentences()))
    random.shuffle(sentences)
    return " ".join(sentences)


def _settling(pairs: list[Pair]) -> list[Pair]:
    idle = {"neutral", *(pair.label for pair in pairs if not pair.facts)}
    return [pair for pair in pairs if pair.label not in idle]


@cache
def general_facts() -> list[str]:
    edges = Random(0).sample(list(read_lines(data("kb/conceptnet-en.tsv.gz")))[1:], 100_000)
    return [triple_entry(*edge.split("\t")[:3]).text + "." for edge in edges]


@cache
def _sentences() -> list[str]:
    return [case.premise for case in idle_cases(5_000, first=0) if case.premise.endswith(".")]
