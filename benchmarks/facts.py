"""The fact suite: does a model follow the facts that it is given?"""

from collections import defaultdict
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.common import chosen_model, data, examples, mean_score, records, save, scores
from factwise.pipelines.runs import AnyPredictor
from factwise.types import Pair


def entailment(predictor: AnyPredictor, rows: list[dict], pairs: list[Pair]) -> dict[str, float]:
    groups = defaultdict(lambda: defaultdict(list))
    for number, (row, score) in enumerate(zip(rows, scores(predictor, pairs), strict=True)):
        groups[row["kind"]][row["group"] if row["kind"] == "decide" else number].append(score)
    return {kind: fmean(map(min, own.values())) for kind, own in groups.items()}


def deciding_fact_leads(predictor: AnyPredictor, overrides: list[Pair], others: list[str]) -> float:
    """Of the overrides that are right beside two unrelated facts, the share explained by theirs."""
    random, leads = Random(0), []
    for pair in overrides:
        facts = random.sample([*pair.facts, *random.sample(others, 2)], 3)
        verdict = predictor.predict(pair.premise, pair.hypothesis, facts=facts, explain=True)
        if verdict.label == pair.label:
            leads.append(max(verdict.facts, key=lambda fact: fact.effect).text in pair.facts)
    return 100 * fmean(leads)


def main() -> None:
    name, task, predictor = chosen_model(__doc__)
    rows, own = records(data(f"facts/{task}.jsonl")), examples(f"facts/{task}.jsonl")
    field = "hypothesis" if task == "nli" else "question"
    originals = [
        replace(example, facts=(), **{field: row["original"]})
        for row, example in zip(rows, own, strict=True)
        if "original" in row
    ]
    result: dict[str, Any] = {"before_renaming": mean_score(predictor, originals)}
    if task == "qa":
        result["f1"] = mean_score(predictor, own)
    else:
        result |= entailment(predictor, rows, own)
        overrides = [pair for row, pair in zip(rows, own, strict=True) if row["kind"] == "override"]
        others = [fact for row in rows if row["kind"] == "rename" for fact in row["facts"]]
        result["deciding_fact_leads"] = deciding_fact_leads(predictor, overrides, others)
    save(f"facts-{name}", result)


if __name__ == "__main__":
    main()
