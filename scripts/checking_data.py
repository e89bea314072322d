"""RAGTruth's sentences with their labels, split by source, and the pairs that `nli` trains on.

Usage: python -m scripts.checking_data PAIRS.jsonl
"""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any, Literal

from factwise.files.lines import read_lines
from factwise.pipelines.checking.claims import Claim, claims_of
from factwise.pipelines.checking.evidence import gather
from factwise.pipelines.checking.wording import wording_of
from factwise.retrieval.index import index_of
from factwise.types import Pair

Row = dict[str, Any]
TASKS = ("QA", "Summary", "Data2txt")
# By a dev source's number, modulo 4. The training file joins the adapter's part.
_PARTS = {"adapter": (0,), "scorer": (2,), "measuring": (1, 3)}
_PAIRS_OF_A_KIND = 110
_LONGEST_PAIR = 130


def ragtruth(part: Literal["adapter", "scorer", "measuring"]) -> list[Row]:
    """No source is in two parts."""
    folder = Path(os.environ["FACTWISE_DATA"], "documents/ragtruth")
    dev, train = (
        list(map(json.loads, read_lines(folder / f"{name}.jsonl.gz"))) for name in ("dev", "train")
    )
    rows = [row for row in dev if int(row["source_id"]) % 4 in _PARTS[part]]
    in_dev = {row["source"] for row in dev}
    return rows + [row for row in train if part == "adapter" and row["source"] not in in_dev]


def label_of(row: Row, claim: Claim) -> str:
    """From the spans that RAGTruth's annotators marked within the sentence."""
    kinds = [
        span["type"]
        for span in row["spans"]
        if min(span["end"], claim.span.end) - max(span["start"], claim.span.start) > 1
    ]
    if not kinds:
        return "entailment"
    return "contradiction" if any("Conflict" in str(kind) for kind in kinds) else "neutral"


def training_pairs() -> list[Pair]:
    """From each task, as many supported sentences as unsupported, on the checker's own evidence."""
    random, rows = Random(0), ragtruth("adapter")
    random.shuffle(rows)
    pairs = []
    for task in TASKS:
        wanted = {True: _PAIRS_OF_A_KIND, False: _PAIRS_OF_A_KIND}
        for row in (row for row in rows if row["task"] == task and any(wanted.values())):
            own = list(_teaching_pairs(row))
            for is_supported, most in ((True, 1), (False, 2)):
                alike = [pair for pair in own if (pair.label == "entailment") == is_supported]
                chosen = random.sample(alike, min(len(alike), most, wanted[is_supported]))
                wanted[is_supported] -= len(chosen)
                pairs += chosen
    return pairs


def _teaching_pairs(row: Row) -> Iterator[Pair]:
    """A supported sentence teaches if it is no copy, and its evidence lacks little."""
    index = index_of(row["source"])
    for claim in claims_of(row["response"], row["question"] or ""):
        if not claim.text or not claim.checkable:
            continue
        gathered, label = gather(index, claim.text, claim.context), label_of(row, claim)
        features = wording_of(claim.text, gathered, []).features
        is_fair = features["unread_share"] - features["new_share"] <= 0.15
        is_fair &= features["pair_share"] < 0.7 and features["new_share"] < 0.5
        is_short = f"{gathered.text} {claim.text}".count(" ") <= _LONGEST_PAIR
        if is_short and (is_fair or label != "entailment"):
            yield Pair(gathered.text, claim.text, (), label)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(f"{json.dumps(asdict(p))}\n" for p in training_pairs()))
