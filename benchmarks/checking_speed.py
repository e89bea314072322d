"""`check` beside the stock base model in float, and its cost as the sources grow.

python -m benchmarks.checking_speed [MODEL]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.ablation import STOCK
from benchmarks.common import data, examples, measured, records, save
from factwise import Checker, read_documents
from factwise.pipelines.checker import judge_of
from factwise.pipelines.checking.claims import claims_of
from factwise.pipelines.checking.pending import Pending
from factwise.pipelines.inputs import checked_response
from factwise.retrieval.index import index_of
from scripts.checking_data import ragtruth

ANSWERS, CLAIMS = 9, 20
_ARTICLE_WORDS = 2_000
_INDEXING = "from factwise import read_documents; from factwise.retrieval.index import index_of"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def throughput(checker: Checker, peer: Any, rows: list[dict[str, Any]]) -> dict[str, float]:
    """`check` also splits, searches and scores. The peer is handed each claim with its evidence."""
    for row in rows:
        index_of(row["sources"]).search("ready")
    own = seconds(lambda: list(checker.check_many(rows)))
    pairs = []
    for row in rows:
        response = checked_response(row["response"], row["sources"], None, row.get("question"))
        claims = claims_of(response.text, response.question)
        for claim, step in zip(claims, judge_of(checker).steps(response), strict=True):
            if isinstance(step, Pending):
                pairs.append((step.gathered.text, claim.text))
            elif step.evidence:
                pairs.append((step.evidence[0].text, claim.text))
    theirs = seconds(lambda: peer.predict(pairs))
    return {"sentences": len(pairs), "per_second": len(pairs) / own, "ratio": theirs / own}


def articles(words: int) -> list[str]:
    """Wikipedia's paragraphs, in documents of an ordinary size."""
    texts, size = [], 0
    for paragraph in dict.fromkeys(
        q.documents[0].text() for q in examples("qa/squad/train.json.gz")
    ):
        if size >= words:
            break
        if size >= len(texts) * _ARTICLE_WORDS:
            texts.append("")
        texts[-1] += f"{paragraph}\n\n"
        size += len(paragraph.split())
    return texts


def growth(checker: Checker) -> dict[str, float]:
    """The same claims, each a sentence less every fourth word, against small and large sources."""
    texts = articles(1_000_000)
    small = texts[: 10_000 // _ARTICLE_WORDS]
    sentences = Random(0).sample([own.text for own in claims_of("".join(small))], CLAIMS)
    claims = [" ".join(w for n, w in enumerate(s.split(), 1) if n % 4) or s for s in sentences]
    figures = {}
    for words, sources in ((10_000, small), (100_000, texts[:50]), (1_000_000, texts)):
        fresh = [f"{text}{words}" for text in sources]  # So that no size draws on another's cache.
        figures[f"index_seconds_{words}"] = seconds(lambda s=fresh: index_of(s).search("ready"))
        if words != 100_000:
            checks = partial(list, (checker.check(claim, fresh) for claim in claims))
            figures[f"claim_seconds_{words}"] = seconds(checks) / CLAIMS
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text)
        code = f"{_INDEXING}; index_of(read_documents({folder!r})).search('ready')"
        peak = measured([sys.executable, "-c", code], FACTWISE_CACHE=f"{folder}/.cache").megabytes
    return {**figures, "index_megabytes_1000000": peak}


def main() -> None:
    checker = Checker.load(*sys.argv[1:])
    handbook = read_documents(data("documents/handbook/docs"))
    checker.check("Loading takes a while for both models.", handbook)
    from sentence_transformers import CrossEncoder

    peer = CrossEncoder(STOCK["base"][0], revision=STOCK["base"][1]).float()
    peer.predict([("It loads.", "It warms up.")])
    claims = records(data("documents/handbook/claims.jsonl"))[:CLAIMS]
    answers = Random(0).sample(ragtruth("measuring"), ANSWERS)
    figures = {
        "ragtruth": throughput(
            checker, peer, [{**row, "sources": row["source"]} for row in answers]
        ),
        "handbook": throughput(
            checker, peer, [{"response": row["claim"], "sources": handbook} for row in claims]
        ),
        "growth": growth(checker),
    }
    save("checking-speed", figures)


if __name__ == "__main__":
    main()
