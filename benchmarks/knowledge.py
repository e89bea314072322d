"""How import and retrieval grow with a knowledge base: each at one size and at a tenth of it."""

import gzip
import json
import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from random import Random

from benchmarks.common import FACTWISE, examples, measured, save
from factwise import KnowledgeBase
from factwise.knowledge.wording import RELATION_WORDS
from factwise.retrieval.finder import FactFinder
from factwise.text.tokens import tokenize, words_of

EDGES, SENTENCES, QUERIES, PASSES = 3_400_000, 100_000, 1_000, 10
_DETAILS = json.dumps({"sources": [{"contributor": "/s/resource/wiktionary/en"}], "weight": 1.0})
_OPEN = "import sys, factwise; factwise.KnowledgeBase(sys.argv[1], create=False).search(limit=1)"


def term_maker(words: list[str], random: Random) -> Callable[[], str]:
    """Like ConceptNet's terms: common words by a long-tailed law, phrases, and many rare words."""

    def term() -> str:
        draw = random.random()
        if draw < 0.4:
            return words[int(len(words) * random.random() ** 2)]
        if draw < 0.6:
            return " ".join(random.choices(words, k=2))
        return "".join(map(random.choice, (words, ["ia", "ose", "ium", "oid"], "bdklmnrt")))

    return term


def write_dump(path: Path, count: int, term: Callable[[], str], random: Random) -> None:
    relations = [f"/r/{name}" for name in RELATION_WORDS]
    with gzip.open(path, "wt", compresslevel=1) as file:
        for _ in range(count):
            edge = [random.choice(relations), *(f"/c/en/{term().replace(' ', '_')}" for _ in "so")]
            file.write("\t".join([f"/a/[{','.join(edge)}]", *edge, _DETAILS]) + "\n")


def write_notes(path: Path, count: int, term: Callable[[], str], random: Random) -> None:
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(f"A {term()} is a {term()} used for {term()}.\n" for _ in range(count))


def retrieval_milliseconds(finders: list[FactFinder], queries: list) -> list[float]:
    """Each finder's best pass. They take turns, so that a slow moment falls on no one alone."""
    best = [math.inf] * len(finders)
    for _, (number, finder) in product(range(PASSES), enumerate(finders)):
        start = time.perf_counter()
        for first, second in queries:
            finder.find(first, second)
        best[number] = min(best[number], time.perf_counter() - start)
    return [1000 * seconds / len(queries) for seconds in best]


def build(path: Path, write: Callable, count: int, words: list[str]) -> dict[str, float]:
    random, source = Random(0), path.with_suffix(".gz")
    write(source, count, term_maker(words, random), random)
    imported = measured([*FACTWISE, "kb", "import", path, source])
    return {
        "import_seconds": imported.seconds,
        "import_megabytes": imported.megabytes,
        "file_megabytes": path.stat().st_size / 1e6,
        "open_megabytes": measured([sys.executable, "-c", _OPEN, path]).megabytes,
    }


def compare(write: Callable, count: int, words: list[str], queries: list) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        small_path, large_path = Path(folder, "tenth.db"), Path(folder, "whole.db")
        tenth = build(small_path, write, count // 10, words)
        whole = build(large_path, write, count, words)
        with KnowledgeBase(small_path) as small, KnowledgeBase(large_path) as large:
            for key, finders in (
                ("as_user_facts_ms", [FactFinder(kb) for kb in (small, large)]),
                ("as_background_ms", [FactFinder(None, kb, 20) for kb in (small, large)]),
            ):
                tenth[key], whole[key] = retrieval_milliseconds(finders, queries)
    ratios = {key: whole[key] / tenth[key] for key in whole}
    return {"facts": count, "tenth": tenth, "whole": whole, "ratio": ratios}


def main() -> None:
    pairs = examples("nli/mnli/train.jsonl.gz")
    counts = Counter(word for pair in pairs for word in words_of(pair.premise) if word.isalpha())
    words = [word for word, _ in counts.most_common()[100:]]
    queries = [(tokenize(pair.premise), tokenize(pair.hypothesis)) for pair in pairs[:QUERIES]]
    result = {
        "notes": compare(write_notes, SENTENCES, words, queries),
        "dump": compare(write_dump, EDGES, words, queries),
    }
    save("knowledge", result)


if __name__ == "__main__":
    main()
