"""Entailment with facts: our own model-labelled cases, two public sets, and ontologies."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.common import chosen_model, data, examples, mean_score, records, save
from factwise import KnowledgeBase
from factwise.evaluation.readers.examples import labelled_examples
from factwise.pipelines.runs import AnyPredictor, parts_of, predictor_for, results
from factwise.retrieval.finder import FactFinder
from factwise.types import Pair

CASES = Path(__file__).with_name("cases.tsv")
INFERBERT_WORDINGS = {
    "hypernymy": "{tail} is a kind of {head}",
    "location_common": "{tail} is in {head}",
    "location_rare": "{tail} is in {head}",
    "color": "{tail} has the colour {head}",
    "country_of_origin": "{tail} is a company from {head}",
}
ONTOLOGY_FRAMES = {"symp.obo": "The patient has {}.", "physh_skos_compat.ttl": "They study {}."}
ONTOLOGY_FACTS = 50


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
        is_true = row["relation_holds"] or not row["category"].startswith("location")
        facts = (INFERBERT_WORDINGS[row["category"]].format(**row),) * is_true
        by_category.setdefault(row["category"], []).append(replace(pair, facts=facts))
    result = {
        category: {
            "rows": len(pairs),
            "with_facts": mean_score(predictor, pairs),
        }
        for category, pairs in by_category.items()
    }
    total = sum(own["rows"] for own in result.values())
    return result | {
        "with_facts": sum(r["with_facts"] * r["rows"] for r in result.values()) / total
    }


def ontology(predictor: AnyPredictor, name: str) -> dict[str, float]:
    """From a term to its parent is entailment, and from the parent to the term is neutral."""
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        kb.import_file(data(f"kb/domain/{name}"), broader_is_kind=name.endswith(".ttl"))
        links = sorted(
            fact.text for fact in kb.search(limit=10**6) if " is a kind of " in fact.text
        )
        pairs = []
        for link in Random(0).sample(links, ONTOLOGY_FACTS):
            child, parent = map(ONTOLOGY_FRAMES[name].format, link.split(" is a kind of "))
            pairs += [
                Pair(child, parent, (link,), "entailment"),
                Pair(parent, child, (link,), "neutral"),
            ]
        bare = [replace(pair, facts=()) for pair in pairs]
        return {
            "with_the_one_fact": mean_score(predictor, pairs),
            "with_all_stored": mean_score(
                predictor_for(parts_of(predictor)[0], FactFinder(kb)), bare
            ),
        }


def main() -> None:
    name, _, predictor = chosen_model(__doc__)
    result = {"written": written_cases(predictor), "inferbert": inferbert(predictor)}
    result["leap_of_thought"] = mean_score(predictor, examples("nli/leap_of_thought/dev.jsonl.gz"))
    save(f"cases-{name}", result | {own: ontology(predictor, own) for own in ONTOLOGY_FRAMES})


if __name__ == "__main__":
    main()
