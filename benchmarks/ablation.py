"""What each part of `nli` earns, beside stock models with the facts pasted into the premise.

    python -m benchmarks.ablation [ROW...]

Rows that are not named keep their figures.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.common import RESULTS, data, examples, mean_score, records, save
from benchmarks.facts import entailment
from benchmarks.written import WRITTEN, by_kind
from factwise import Entailer
from factwise.artifacts.config import EvidenceConfig
from factwise.artifacts.folder import find_model, read_config
from factwise.pipelines.loading import load_evidence_model
from factwise.pipelines.runs import AnyPredictor, predictor_for
from factwise.retrieval.finder import NO_BACKGROUND, FactFinder
from factwise.types import Pair

SUITE = "facts/nli.jsonl"
SUITE_EVERY = 3
STOCK = {
    "xsmall": ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"),
    "base": (
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    ),
    "large": (
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    ),
}


def stock(size: str) -> AnyPredictor:
    backbone, revision = STOCK[size]
    config = EvidenceConfig(
        background=NO_BACKGROUND, background_facts=0, backbone=backbone, revision=revision, rank=0
    )
    return predictor_for(load_evidence_model(find_model("nli"), config, None), FactFinder())


def adapter_alone() -> AnyPredictor:
    config = read_config(find_model("nli")).model_copy(update={"refiner": None})
    return predictor_for(load_evidence_model(find_model("nli"), config, None), FactFinder())


def pasted(pair: Pair, *, before: bool = False) -> Pair:
    facts = [fact if fact.endswith(".") else f"{fact}." for fact in pair.facts]
    parts = [*facts, pair.premise] if before else [pair.premise, *facts]
    return replace(pair, premise=" ".join(parts), facts=())


def measure(predictor: AnyPredictor, given: Callable[[Pair], Pair] = lambda pair: pair) -> Any:
    rows = records(data(SUITE))
    keys = [row["group"] if row["kind"] == "decide" else (n,) for n, row in enumerate(rows)]
    kept = set(list(dict.fromkeys(keys))[::SUITE_EVERY])
    chosen = [n for n, key in enumerate(keys) if key in kept]
    pairs = examples(SUITE)
    return {
        "written": by_kind(predictor, list(map(given, examples(WRITTEN))))[0],
        "suite": entailment(
            predictor, [rows[n] for n in chosen], [given(pairs[n]) for n in chosen]
        ),
    }


def measure_pasted(size: str) -> Any:
    predictor = stock(size)
    in_front = mean_score(predictor, (pasted(pair, before=True) for pair in examples(WRITTEN)))
    return {**measure(predictor, pasted), "written_with_facts_in_front": in_front}


ROWS: dict[str, Callable[[], Any]] = {
    "nli": lambda: measure(Entailer.load("nli")),
    "adapter": lambda: measure(adapter_alone()),
    "refiner": lambda: measure(Entailer.load("nli-xsmall")),
    "nli-large": lambda: measure(Entailer.load("nli-large")),
    **{f"pasted-{size}": partial(measure_pasted, size) for size in STOCK},
}


def main() -> None:
    path = RESULTS / "ablation.json"
    for name in sys.argv[1:] or ROWS:
        row = ROWS[name]()
        save("ablation", (json.loads(path.read_text()) if path.exists() else {}) | {name: row})


if __name__ == "__main__":
    main()
