"""Facts as staff type them: alone, among 10,000 others, and as a glossary of everyday words."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.common import (
    chosen_model,
    data,
    examples,
    mean_score,
    records,
    save,
    scores,
    write_records,
)
from benchmarks.crowds import SCENES, general_facts
from factwise import KnowledgeBase
from factwise.pipelines.runs import AnyPredictor, parts_of, predictor_for, results
from factwise.retrieval.finder import FactFinder
from factwise.training.scenes import read_scenes
from factwise.types import Pair

WRITTEN = "facts/written.jsonl"
OTHER_FACTS = 10_000
SURE = 0.9


def by_kind(predictor: AnyPredictor, pairs: Sequence[Pair]) -> tuple[dict[str, Any], list[bool]]:
    verdicts = [verdict for _, verdict in results(predictor, pairs)]
    right = [verdict.label == pair.label for pair, verdict in zip(pairs, verdicts, strict=True)]
    kinds, sure = defaultdict(list), []
    for row, verdict, own in zip(records(data(WRITTEN)), verdicts, right, strict=True):
        kinds[row["kind"]].append(own)
        sure += [own] * (verdict.probabilities[verdict.label] >= SURE)
    result = {
        "accuracy": 100 * fmean(right),
        "kinds": {kind: 100 * fmean(own) for kind, own in kinds.items()},
        "sure_share": 100 * len(sure) / len(right),
        "right_when_sure": 100 * fmean(sure) if sure else None,
    }
    return result, right


@contextmanager
def knowing(predictor: AnyPredictor, *files: Path) -> Iterator[AnyPredictor]:
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        for file in files:
            kb.import_file(file)
        yield predictor_for(parts_of(predictor)[0], FactFinder(kb))


def crowds() -> dict[str, list[str]]:
    """ConceptNet shares only everyday words with the cases.

    The scenes' facts are on the same subjects, so some of them truly settle a case another way.
    """
    scenes = [scene for path in sorted(SCENES.glob("*.txt")) for scene in read_scenes(path)]
    notes = sorted({fact for scene in scenes for pair in scene.pairs for fact in pair.facts})
    general, half = general_facts()[:OTHER_FACTS], OTHER_FACTS // 2
    return {"conceptnet": general, "half_notes": Random(0).sample(notes, half) + general[:half]}


def crowded(predictor: AnyPredictor, pairs: Sequence[Pair], right: list[bool]) -> dict[str, float]:
    """Cases that tell different facts of one premise conflict, and are left out."""
    told = defaultdict(set)
    for pair in pairs:
        told[pair.premise].add(frozenset(pair.facts))
    kept = [index for index, pair in enumerate(pairs) if len(told[pair.premise]) == 1]
    result = {
        "left_out": len(pairs) - len(kept),
        "own_facts": 100 * fmean(right[index] for index in kept),
    }
    for name, others in crowds().items():
        facts = [fact for index in kept for fact in pairs[index].facts] + others
        Random(0).shuffle(facts)
        with tempfile.TemporaryDirectory() as folder:
            file = write_records(Path(folder, "facts.jsonl"), ({"text": fact} for fact in facts))
            with knowing(predictor, file) as stored:
                result[name] = mean_score(stored, (replace(pairs[i], facts=()) for i in kept))
    return result


def glossary(predictor: AnyPredictor, terms: str, name: str) -> dict[str, float]:
    pairs, senses = examples(name), [row.get("sense", "ordinary") for row in records(data(name))]
    before = scores(predictor, pairs)
    with knowing(predictor, data(terms)) as stored:
        after = scores(stored, pairs)
    rows = list(zip(senses, before, after, strict=True))
    result = {
        "ordinary_right_without": fmean(old for sense, old, _ in rows if sense == "ordinary"),
        "of_those_still_right": fmean(new for s, old, new in rows if s == "ordinary" and old),
    }
    if "glossary" in senses:
        result["in_its_sense"] = fmean(new for sense, _, new in rows if sense == "glossary")
    return result


def main() -> None:
    name, _, predictor = chosen_model(__doc__)
    pairs, handbook = examples(WRITTEN), "documents/handbook"
    result, right = by_kind(predictor, pairs)
    result["crowded"] = crowded(predictor, pairs, right)
    result["glossary"] = glossary(predictor, f"{handbook}/glossary.csv", f"{handbook}/senses.jsonl")
    save(f"written-{name}", result)


if __name__ == "__main__":
    main()
