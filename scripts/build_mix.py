"""Write the rows that the adapters train on: python -m scripts.build_mix FOLDER [NAME...].

Every twentieth scene is held out, for calibration and for choices between models.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from factwise.evaluation.readers.pairs import read_pairs
from factwise.files.atomic import atomic_text
from factwise.files.lines import read_lines
from factwise.training.scenes import Scene, read_scenes
from factwise.training.synthetic.inheritance import inheritance_scene
from factwise.training.synthetic.pairs import PairGenerator
from factwise.training.synthetic.thresholds import limit_scene, threshold_scene
from factwise.training.synthetic.vocabulary import Vocabulary, is_content
from factwise.types import Pair
from scripts.checking_data import training_pairs

OWN_DATA = Path(__file__).parents[1] / "data"
HELD_OUT_EVERY = 20
_LONGEST_PAIR = 200
_HARD_KINDS = {"number", "rule", "sense", "trap", "irrelevant", "cause"}
_INFERBERT_FACTS = {
    "location": ["{} is in {}.", "{} is located in {}", "{} lies in {}.", "{} is part of {}."],
    "color": ["{} has the colour {}.", "{} is {}.", "The color of {} is {}"],
    "country_of_origin": ["{} is a company from {}.", "{} is based in {}", "{}: a firm from {}"],
    "hypernymy": ["{} is a kind of {}.", "{} is a type of {}", "{}: a sort of {}"],
}


class Amounts(NamedTuple):
    inferbert: int
    groups: int
    singles: int
    thresholds: int
    limits: int
    inheritances: int
    ordinary: int


def own_scenes(folder: str, *, held_out: bool) -> list[Scene]:
    scenes = (s for path in sorted((OWN_DATA / folder).glob("*.txt")) for s in read_scenes(path))
    return [
        s for s in scenes if (crc32(s.pairs[0].premise.encode()) % HELD_OUT_EVERY == 0) == held_out
    ]


def pairs_of(scenes: Iterable[Scene]) -> list[Pair]:
    return [pair for scene in scenes for pair in scene.pairs]


def inferbert(path: Path, random: Random) -> Iterator[Pair]:
    """A row's relation is its fact, but for the locations that are false."""
    for row in map(json.loads, read_lines(path)):
        fact = random.choice(_INFERBERT_FACTS[row["category"]]).format(row["tail"], row["head"])
        told = row["relation_holds"] or (row["category"] != "location" and random.random() < 0.8)
        yield Pair(row["premise"], row["hypothesis"], (fact,) if told else (), row["label"])


def with_strangers(pair: Pair, strangers: Sequence[str], random: Random) -> Pair:
    """With facts from other scenes, such as retrieval brings by chance."""
    extra = random.sample(strangers, random.choice([1, 1, 2, 3]))
    return replace(pair, facts=(*pair.facts, *extra))


def with_homonym(pair: Pair, glosses: Sequence[str], random: Random) -> Pair:
    """With a glossary entry for a name that only spells one of the pair's everyday words."""
    words = [
        w for w in re.findall(r"\b[a-z]+\b", f"{pair.premise} {pair.hypothesis}") if is_content(w)
    ]
    if not words:
        return pair
    word = random.choice(words)
    name = word.upper() if len(word) < 6 and random.random() < 0.6 else word.title()
    return replace(
        pair, facts=(f"{name}{random.choice([': ', ': ', ' = '])}{random.choice(glosses)}",)
    )


def generated(
    generator: PairGenerator, random: Random, groups: int, singles: int
) -> Iterator[Pair]:
    for _ in range(groups):
        made = generator.group(random, real=random.random() < 0.45, denied=random.random() < 0.1)
        yield from (Pair(*own.texts, own.facts, own.label) for own in made)
    while singles:
        own = generator.example(random)
        if len(own.facts) <= 3 and own.original:
            singles -= 1
            yield Pair(*own.texts, own.facts, own.label)


def unexplained(generator: PairGenerator, random: Random) -> Pair:
    """A coined word in place of a real one, with no fact to say what it means."""
    return Pair(*generator.group(random)[0].texts, (), "neutral")


def short_pairs(path: Path) -> list[Pair]:
    return [p for p in read_pairs(path) if len(p.premise) + len(p.hypothesis) <= _LONGEST_PAIR]


def write(path: Path, pairs: Iterable[Pair]) -> None:
    with atomic_text(path) as file:
        rows = [json.dumps(asdict(pair)) for pair in pairs]
        print(*rows, sep="\n", file=file)
    print(f"{path.name}: {len(rows):,} rows")


class Sources:
    """Each method gives rows of one kind."""

    def __init__(self, data: Path) -> None:
        self.random = Random(0)
        self.mnli, self.snli = (short_pairs(data / f"{n}/train.jsonl.gz") for n in ("mnli", "snli"))
        self.inferbert = list(inferbert(data / "inferbert/train.jsonl.gz", self.random))
        self.generator = PairGenerator(self.mnli[::2] + self.snli[::3])
        self.vocabulary = Vocabulary(pair.premise for pair in self.snli[::5] + self.mnli[::5])
        self.scenes, self.claims = (own_scenes(n, held_out=False) for n in ("scenes", "claims"))
        self.strangers = sorted({f for p in pairs_of(self.scenes) for f in p.facts if len(f) < 70})

    def written(self, scenes: Iterable[Scene], crowded: float) -> Iterator[Pair]:
        for pair in pairs_of(scenes):
            among = self.random.random() < crowded
            yield with_strangers(pair, self.strangers, self.random) if among else pair

    def made(self, amounts: Amounts) -> Iterator[Pair]:
        random, vocabulary = self.random, self.vocabulary
        yield from random.sample(self.inferbert, amounts.inferbert)
        yield from generated(self.generator, random, amounts.groups, amounts.singles)
        for scene, count in ((threshold_scene, amounts.thresholds), (limit_scene, amounts.limits)):
            for _ in range(count):
                yield from scene(random, vocabulary.word(random).title())
        for _ in range(amounts.inheritances):
            yield from inheritance_scene(vocabulary, random)
        glosses = [own[1] for f in self.strangers if (own := re.fullmatch(r"\w+: ([a-z]\D+)", f))]
        ordinary = self.ordinary(amounts.ordinary)
        yield from ordinary[::3]
        yield from (with_strangers(pair, self.strangers, random) for pair in ordinary[1::3])
        yield from (with_homonym(pair, glosses, random) for pair in ordinary[2::3])

    def ordinary(self, count: int) -> list[Pair]:
        return self.random.sample(self.mnli, count - count // 6) + self.random.sample(
            self.snli, count // 6
        )

    def some(self, count: int) -> list[Scene]:
        """Scenes with facts, those of the hard kinds three times as likely as the rest."""
        told = [scene for scene in self.scenes if any(pair.facts for pair in scene.pairs)]
        keys = [self.random.expovariate(3 if s.kind in _HARD_KINDS else 1) for s in told]
        return [told[i] for i in sorted(range(len(told)), key=keys.__getitem__)[:count]]

    def bare(self) -> list[Scene]:
        return [scene for scene in self.scenes if not any(pair.facts for pair in scene.pairs)]


def mix(own: Sources) -> Iterator[Pair]:
    yield from own.written(own.scenes, crowded=0.08)
    yield from pairs_of(own.claims)
    yield from own.made(Amounts(1_400, 520, 1_100, 400, 0, 220, 1_600))


def finish(own: Sources) -> Iterator[Pair]:
    yield from training_pairs()
    yield from pairs_of(own.random.sample(own.claims, 50) + own.random.sample(own.bare(), 80))
    yield from own.written(own.some(400), crowded=0.2)
    yield from own.made(Amounts(160, 50, 100, 20, 150, 20, 150))


def large(own: Sources) -> Iterator[Pair]:
    yield from pairs_of(own.random.sample(own.claims, 15) + own.random.sample(own.bare(), 20))
    yield from own.written(own.some(330), crowded=0.15)
    yield from own.made(Amounts(90, 60, 30, 20, 50, 8, 60))


def plain(own: Sources) -> Iterator[Pair]:
    written = (pair for pair in pairs_of(own.scenes + own.claims) if not pair.facts)
    yield from (pair for pair in written if len(pair.premise + pair.hypothesis) < 260)
    yield from (unexplained(own.generator, own.random) for _ in range(250))
    yield from own.ordinary(2_000)


def held_out(_: Sources) -> Iterator[Pair]:
    yield from pairs_of(own_scenes("scenes", held_out=True) + own_scenes("claims", held_out=True))


FILES = {"mix": mix, "finish": finish, "large": large, "plain": plain, "held-out": held_out}


def main() -> None:
    folder, *names = sys.argv[1:]
    sources = Sources(Path(os.environ["FACTWISE_DATA"], "nli"))
    for name in names or FILES:
        sources.random.seed(name)
        write(Path(folder, f"{name}.jsonl"), FILES[name](sources))


if __name__ == "__main__":
    main()
