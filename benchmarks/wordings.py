"""Facts in the wordings that training never sees, on sentences of the dev sets."""

from collections import defaultdict
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.common import chosen_model, examples, mean_score, save, scores
from factwise.pipelines.runs import AnyPredictor, results
from factwise.training.synthetic.generator import Generator
from factwise.training.synthetic.pairs import PairGenerator
from factwise.training.synthetic.questions import QuestionGenerator
from factwise.types import Pair

GROUPS, NEGATED_GROUPS, OVERRIDES, QUESTIONS = 400, 200, 400, 400
IDLE_ROWS = {"nli": 1_000, "qa": 300}


def group_scores(predictor: AnyPredictor, groups: list[list]) -> dict[str, Any]:
    own = iter(
        scores(predictor, (synthetic.as_example() for group in groups for synthetic in group))
    )
    by_role, whole = defaultdict(list), defaultdict(list)
    for group in groups:
        right = [next(own) for _ in group]
        for synthetic, score in zip(group, right, strict=True):
            (role,) = synthetic.tags - {"several words"}
            by_role[role].append(score)
        whole["groups"].append(min(right))
        whole["several words" if "several words" in group[0].tags else "one word"].append(
            min(right)
        )
    return {name: fmean(values) for name, values in (whole | by_role).items()}


def overrides(predictor: AnyPredictor, generator: PairGenerator, random: Random) -> float:
    """Two real words, and a fact against the verdict that the model gives without it."""
    pairs: list[Pair] = []
    while len(pairs) < OVERRIDES:
        groups = [[t.as_example() for t in generator.group(random, real=True)] for _ in range(100)]
        beliefs = results(predictor, (replace(group[0], facts=()) for group in groups))
        for (same, *_, opposite), (_, belief) in zip(groups, beliefs, strict=True):
            pairs += {"contradiction": [same], "entailment": [opposite]}.get(belief.label, [])
    return mean_score(predictor, pairs[:OVERRIDES])


def unchanged(
    predictor: AnyPredictor, generator: Generator, rows: list[Any], random: Random
) -> float:
    """The share of predictions that ten facts about other terms leave as they are."""
    told = []
    for row in rows:
        is_pair = isinstance(row, Pair)
        texts = (
            (row.premise, row.hypothesis) if is_pair else (row.documents[0].text(), row.question)
        )
        writer = generator.writer(texts, random)
        relations = random.choices(["same", "narrower", "place", "opposite", "nothing"], k=10)
        facts = (writer.state(writer.coined(), own, writer.absent()) for own in relations)
        told.append(replace(row, facts=tuple(fact.filled.text for fact in facts)))
    before, after = (
        [getattr(result, "label", None) or result.answer for _, result in results(predictor, own)]
        for own in (rows, told)
    )
    return 100 * fmean(map(str.__eq__, before, after))


def main() -> None:
    name, task, predictor = chosen_model(__doc__)
    random = Random(0)
    if task == "nli":
        rows = examples("nli/snli/dev.jsonl.gz") + examples("nli/mnli/dev_matched.jsonl.gz")
        generator = PairGenerator(rows, set_aside=True)
        negated = [generator.group(random, denied=True) for _ in range(NEGATED_GROUPS)]
        result = {
            "plain": group_scores(predictor, [generator.group(random) for _ in range(GROUPS)]),
            "negated": group_scores(predictor, negated),
            "overrides": overrides(predictor, generator, random),
        }
    else:
        rows = [question for question in examples("qa/squad/dev.json.gz") if question.span]
        generator = QuestionGenerator(rows, set_aside=True)
        renamed = [
            replace(
                generator.renamed(question, random.choice([2, 3]), random, plain=True).as_example(),
                answers=question.answers,
                documents=question.documents,
            )
            for question in random.sample(rows, QUESTIONS)
        ]
        result = {
            "f1": mean_score(predictor, renamed),
            "without_the_facts": mean_score(predictor, (replace(q, facts=()) for q in renamed)),
        }
    sample = random.sample(rows, IDLE_ROWS[task])
    result["unchanged_by_ten_other_facts"] = unchanged(predictor, generator, sample, random)
    save(f"wordings-{name}", result)


if __name__ == "__main__":
    main()
