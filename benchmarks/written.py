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

from benchmarks.common import chosen_model, data, examples, records, save, scores
from factwise import KnowledgeBase
from factwise.files.lines import read_lines
from factwise.pipelines.runs import AnyPredictor, parts_of, predictor_for, results
from factwise.retrieval.finder import FactFinder
from factwise.training.scenes import read_scenes
from factwise.types import Pair

WRITTEN = "facts/written.jsonl"
SCENES = Path(__file__).parents[1] / "data" / "scenes"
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


def other_facts() -> list[str]:
    """Half are ConceptNet's, which share everyday words, and half notes in the cases' own style."""
    random = Random(0)
    scenes = [scene for path in sorted(SCENES.glob("*.txt")) for scene in read_scenes(path)]
    notes = sorted({fact for scene in scenes for pair in scene.pairs for fact in pair.facts})
    edges = random.sample(list(read_lines(data("kb/conceptnet-en.tsv.gz")))[1:], OTHER_FACTS)
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        table = Path(folder, "edges.tsv")
        table.write_text("".join(["subject\trelation\tobject\tweight\n", *map(_line, edges)]))
        kb.import_file(table)
        general = sorted(fact.text for fact in kb.search(limit=OTHER_FACTS))
    return random.sample(notes, OTHER_FACTS // 2) + random.sample(general, OTHER_FACTS // 2)


def crowded(predictor: AnyPredictor, pairs: Sequence[Pair], right: list[bool]) -> dict[str, float]:
    """Cases that tell different facts of one premise conflict, and are left out."""
    told = defaultdict(set)
    for pair in pairs:
        told[pair.premise].add(frozenset(pair.facts))
    kept = [index for index, pair in enumerate(pairs) if len(told[pair.premise]) == 1]
    facts = [fact for index in kept for fact in pairs[index].facts] + other_facts()
    Random(0).shuffle(facts)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "facts.txt")
        file.write_text("".join(map(_line, facts)))
        with knowing(predictor, file) as stored:
            among = scores(stored, (replace(pairs[index], facts=()) for index in kept))
    return {
        "left_out": len(pairs) - len(kept),
        "own_facts": 100 * fmean(right[index] for index in kept),
        "all_stored": fmean(among),
    }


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


def _line(text: str) -> str:
    return text.rstrip("\n") + "\n"


def main() -> None:
    name, _, predictor = chosen_model(__doc__)
    pairs, handbook = examples(WRITTEN), "documents/handbook"
    result, right = by_kind(predictor, pairs)
    result["crowded"] = crowded(predictor, pairs, right)
    result["glossary"] = glossary(predictor, f"{handbook}/glossary.csv", f"{handbook}/senses.jsonl")
    save(f"written-{name}", result)


if __name__ == "__main__":
    main()
