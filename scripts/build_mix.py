"""Write the rows that the adapters train on: python -m scripts.build_mix FOLDER.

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
from zlib import crc32

from factwise.evaluation.readers.pairs import read_pairs
from factwise.files.atomic import atomic_text
from factwise.files.lines import read_lines
from factwise.training.scenes import Scene, read_scenes
from factwise.training.synthetic.inheritance import inheritance_scene
from factwise.training.synthetic.pairs import PairGenerator
from factwise.training.synthetic.thresholds import threshold_scene
from factwise.training.synthetic.vocabulary import Vocabulary, is_content
from factwise.types import Pair

OWN_DATA = Path(__file__).parents[1] / "data"
HELD_OUT_EVERY = 20
_LONGEST_PAIR = 200
_INFERBERT_FACTS = {
    "location": ["{} is in {}.", "{} is located in {}", "{} lies in {}.", "{} is part of {}."],
    "color": ["{} has the colour {}.", "{} is {}.", "The color of {} is {}"],
    "country_of_origin": ["{} is a company from {}.", "{} is based in {}", "{}: a firm from {}"],
    "hypernymy": ["{} is a kind of {}.", "{} is a type of {}", "{}: a sort of {}"],
}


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


def generated(pairs: Sequence[Pair], random: Random, groups: int, singles: int) -> Iterator[Pair]:
    generator = PairGenerator(pairs)
    for _ in range(groups):
        made = generator.group(random, real=random.random() < 0.45, denied=random.random() < 0.1)
        yield from (Pair(*own.texts, own.facts, own.label) for own in made)
    while singles:
        own = generator.example(random)
        if len(own.facts) <= 3 and own.original:
            singles -= 1
            yield Pair(*own.texts, own.facts, own.label)


def short_pairs(path: Path) -> list[Pair]:
    return [p for p in read_pairs(path) if len(p.premise) + len(p.hypothesis) <= _LONGEST_PAIR]


def write(path: Path, pairs: Iterable[Pair]) -> None:
    with atomic_text(path) as file:
        rows = [json.dumps(asdict(pair)) for pair in pairs]
        print(*rows, sep="\n", file=file)
    print(f"{path.name}: {len(rows):,} rows")


def main() -> None:
    folder, data, random = Path(sys.argv[1]), Path(os.environ["FACTWISE_DATA"], "nli"), Random(0)
    mnli, snli = (short_pairs(data / f"{name}/train.jsonl.gz") for name in ("mnli", "snli"))
    vocabulary = Vocabulary(pair.premise for pair in snli[::5] + mnli[::5])
    scenes, claims = (pairs_of(own_scenes(name, held_out=False)) for name in ("scenes", "claims"))
    strangers = sorted({fact for pair in scenes for fact in pair.facts if len(fact) < 70})
    glosses = [own[1] for fact in strangers if (own := re.fullmatch(r"\w+: ([a-z][\D]+)", fact))]
    ordinary = random.sample(mnli, 1_300) + random.sample(snli, 300)
    write(
        folder / "mix.jsonl",
        [
            *(
                with_strangers(p, strangers, random) if random.random() < 0.08 else p
                for p in scenes
            ),
            *claims,
            *random.sample(list(inferbert(data / "inferbert/train.jsonl.gz", random)), 1_400),
            *generated(mnli[::2] + snli[::3], random, groups=520, singles=1_100),
            *(
                p
                for _ in range(400)
                for p in threshold_scene(random, vocabulary.word(random).title())
            ),
            *(p for _ in range(220) for p in inheritance_scene(vocabulary, random)),
            *ordinary[::3],
            *(with_strangers(pair, strangers, random) for pair in ordinary[1::3]),
            *(with_homonym(pair, glosses, random) for pair in ordinary[2::3]),
        ],
    )
    held = pairs_of(own_scenes("scenes", held_out=True) + own_scenes("claims", held_out=True))
    write(folder / "held-out.jsonl", held)


if __name__ == "__main__":
    main()
