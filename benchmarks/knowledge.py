"""Recall of needed facts among 100,000, and how import and retrieval grow with a knowledge base."""

import argparse
import gzip
import json
import math
import sqlite3
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean, median

from benchmarks.common import FACTWISE, examples, measured, save
from benchmarks.crowds import Case, cases, crowded, idle_cases, in_passage
from factwise import KnowledgeBase
from factwise.knowledge.wording import RELATION_WORDS
from factwise.retrieval.finder import MAX_STORED_FACTS_READ, FactFinder
from factwise.text.terms import STOP_WORDS
from factwise.text.tokens import tokenize, words_of

EDGES, SENTENCES, QUERIES, PASSES = 500_000, 100_000, 300, 3
ASKED, IDLE = 600, 100
_DETAILS = json.dumps({"sources": [{"contributor": "/s/resource/wiktionary/en"}], "weight": 1.0})
_OPEN = "import sys, factwise; factwise.KnowledgeBase(sys.argv[1], create=False).search(limit=1)"


Retriever = Callable[[Case], list[str]]


def own_retriever(kb: KnowledgeBase) -> Retriever:
    finder = FactFinder(kb)
    return lambda c: [
        fact.text for fact in finder.find(tokenize(c.premise), tokenize(c.claim)).user
    ]


def bm25_retriever(kb: KnowledgeBase) -> Retriever:
    """What a user would write instead: SQLite's full-text search, and its best 16."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE facts USING fts5 (text, tokenize = porter)")
    db.executemany("INSERT INTO facts VALUES (?)", ([fact.text] for fact in kb.search()))

    def retrieve(case: Case) -> list[str]:
        words = set(words_of(f"{case.premise} {case.claim}")) - STOP_WORDS
        match = " OR ".join(f'"{word}"' for word in sorted(words) if word.isalnum())
        query = "SELECT text FROM facts WHERE facts MATCH ? ORDER BY rank LIMIT ?"
        return [text for (text,) in db.execute(query, [match or '""', MAX_STORED_FACTS_READ])]

    return retrieve


def recall(retrieve: Retriever, asked: list[Case]) -> dict[str, float]:
    """The share of cases whose facts were all found, and how many others came with them."""
    start = time.process_time()
    found = [(set(case.facts), set(retrieve(case))) for case in asked]
    others = [len(read - needed) for needed, read in found]
    return {
        "cases": len(asked),
        "recall": 100 * fmean(needed <= read for needed, read in found),
        "others_mean": fmean(others),
        "others_median": median(others),
        "cpu_ms": 1000 * (time.process_time() - start) / len(asked),
    }


def recalls() -> dict[str, dict]:
    """Sets of several facts often hold an idle one, so of those only chains are asked."""
    fitted_on, unseen = cases()
    single = [case for case in unseen if len(case.facts) == 1][:ASKED]
    chains = [case for case in unseen if case.kind == "chain" and len(case.facts) > 1]
    groups = {
        "one_fact": single,
        "chain": chains,
        "in_passage": [case._replace(premise=in_passage(case.premise)) for case in single[:IDLE]],
        "no_fact": idle_cases(IDLE, first=10_000),
    }
    result: dict[str, dict] = defaultdict(dict)
    for size, stored in ((10_000, single + chains), (100_000, unseen + fitted_on)):
        with crowded(stored, size - sum(len(case.facts) for case in stored)) as kb:
            for name, retrieve in (("factwise", own_retriever(kb)), ("bm25", bm25_retriever(kb))):
                own = {group: recall(retrieve, asked) for group, asked in groups.items()}
                result[f"among_{size}"][name] = own
    return result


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


def growth() -> dict[str, dict]:
    """Each figure at one size and at a tenth of it."""
    pairs = examples("nli/mnli/train.jsonl.gz")
    counts = Counter(word for pair in pairs for word in words_of(pair.premise) if word.isalpha())
    words = [word for word, _ in counts.most_common()[100:]]
    queries = [(tokenize(pair.premise), tokenize(pair.hypothesis)) for pair in pairs[:QUERIES]]
    return {
        "notes": compare(write_notes, SENTENCES, words, queries),
        "dump": compare(write_dump, EDGES, words, queries),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["recall", "growth"], help="left out, both")
    part = parser.parse_args().part
    if part != "growth":
        save("knowledge-recall", recalls())
    if part != "recall":
        save("knowledge", growth())


if __name__ == "__main__":
    main()
