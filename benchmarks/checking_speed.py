"""`check` beside the stock base model in float.

python -m benchmarks.checking_speed [MODEL]
"""

import sys
import time
from collections.abc import Callable
from random import Random
from typing import Any

from benchmarks.ablation import STOCK
from benchmarks.common import data, records, save
from factwise import Checker, read_documents
from factwise.pipelines.checker import judge_of
from factwise.pipelines.checking.claims import claims_of
from factwise.pipelines.checking.pending import Pending
from factwise.pipelines.inputs import checked_response
from factwise.retrieval.index import index_of
from scripts.checking_data import ragtruth

ANSWERS, CLAIMS = 9, 20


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
    }
    save("checking-speed", figures)


if __name__ == "__main__":
    main()
