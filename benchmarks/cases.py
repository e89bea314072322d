"""Entailment as users meet it: freely written, model-labelled cases, and InferBERT."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.common import chosen_model, data, examples, mean_score, records, save
from factwise.datasets.examples import labelled_examples
from factwise.tasks.runs import AnyPredictor, results

CASES = Path(__file__).with_name("cases.tsv")
INFERBERT_WORDINGS = {
    "hypernymy": "{tail} is a kind of {head}",
    "location": "{tail} is in {head}",
    "color": "{tail} has the colour {head}",
    "country_of_origin": "{tail} is a company from {head}",
}


def written_cases(predictor: AnyPredictor) -> dict[str, Any]:
    pairs = labelled_examples(CASES, Counter(), print)
    wrong = [
        " | ".join([pair.premise, pair.hypothesis, *pair.facts, f"gave {verdict.label}"])
        for pair, verdict in results(predictor, pairs)
        if verdict.label != pair.label
    ]
    return {
        "with_facts": 100 - 100 * len(wrong) / len(pairs),
        "without": mean_score(predictor, (replace(pair, facts=()) for pair in pairs)),
        "wrong": wrong,
    }


def inferbert(predictor: AnyPredictor) -> dict[str, Any]:
    name = "nli/inferbert/test_seen.jsonl.gz"
    by_category = {}
    for row, pair in zip(records(data(name)), examples(name), strict=True):
        facts = (INFERBERT_WORDINGS[row["category"]].format(**row),) * row["relation_holds"]
        by_category.setdefault(row["category"], []).append(replace(pair, facts=facts))
    result = {
        category: {
            "rows": len(pairs),
            "with_facts": mean_score(predictor, pairs),
            "without": mean_score(predictor, (replace(pair, facts=()) for pair in pairs)),
        }
        for category, pairs in by_category.items()
    }
    total = sum(own["rows"] for own in result.values())
    return result | {
        key: sum(own[key] * own["rows"] for own in result.values()) / total
        for key in ("with_facts", "without")
    }


def main() -> None:
    name, _, predictor = chosen_model(__doc__)
    save(f"cases-{name}", {"written": written_cases(predictor), "inferbert": inferbert(predictor)})


if __name__ == "__main__":
    main()
