"""How import and retrieval grow with a knowledge base: each at one size and at a tenth of it."""

import gzip
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.common import FACTWISE, examples, measured, save
from factwise import KnowledgeBase
from factwise.knowledge.finder import FactFinder
from factwise.knowledge.wording import RELATION_WORDS
from factwise.text.tokens import words_of

EDGES, SENTENCES, QUERIES = 3_400_000, 100_000, 1_000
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


def retrieval_milliseconds(finder: FactFinder, queries: list[tuple[list[str], list[str]]]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for first, second in queries:
            finder.find(first, second)
        times.append(time.perf_counter() - start)
    return 1000 * min(times) / len(queries)


def measure(write: Callable, count: int, words: list[str], queries: list) -> dict[str, float]:
    random = Random(0)
    with tempfile.TemporaryDirectory() as folder:
        source, path = Path(folder, "source.gz"), Path(folder, "kb.db")
        write(source, count, term_maker(words, random), random)
        imported = measured([*FACTWISE, "kb", "import", path, source])
        with KnowledgeBase(path) as kb:
            return {
                "import_seconds": imported.seconds,
                "import_megabytes": imported.megabytes,
                "file_megabytes": path.stat().st_size / 1e6,
                "open_megabytes": measured([sys.executable, "-c", _OPEN, path]).megabytes,
                "as_user_facts_ms": retrieval_milliseconds(FactFinder(kb), queries),
                "as_background_ms": retrieval_milliseconds(FactFinder(None, kb, 20), queries),
            }


def main() -> None:
    pairs = examples("nli/mnli/train.jsonl.gz")
    counts = Counter(word for pair in pairs for word in words_of(pair.premise) if word.isalpha())
    words = [word for word, _ in counts.most_common()[100:]]
    queries = [(words_of(pair.premise), words_of(pair.hypothesis)) for pair in pairs[:QUERIES]]
    result = {}
    for name, write, count in (("notes", write_notes, SENTENCES), ("dump", write_dump, EDGES)):
        tenth, whole = (measure(write, size, words, queries) for size in (count // 10, count))
        ratios = {key: whole[key] / tenth[key] for key in whole}
        result[name] = {"facts": count, "tenth": tenth, "whole": whole, "ratio": ratios}
    save("knowledge", result)


if __name__ == "__main__":
    main()
