"""Accuracy on the public sets, and how well a score tells a question's paragraph from another."""

from random import Random
from statistics import fmean
from typing import Any

from benchmarks.common import chosen_model, data, examples, save
from factwise.evaluation.metrics import report
from factwise.files.json_files import read_json
from factwise.pipelines.runs import AnyPredictor, parts_of, results

SETS = {
    "nli": ["nli/snli/test.jsonl.gz", "nli/mnli/dev_mismatched.jsonl.gz"],
    "qa": ["qa/squad/dev.json.gz"],
}
SAMPLES = {"nli/snli/test.jsonl.gz": 1_000}
OTHER_DOMAINS = [
    "qa/squadshifts/new_wiki.json.gz",
    "qa/covid-qa/test.json.gz",
    "qa/triviaqa/wikipedia-dev-snippets.jsonl.gz",
]
PARAGRAPH_TRIALS = {"lite": 2_000, "pretrained": 300}


def paragraph_auroc(predictor: AnyPredictor, count: int) -> dict[str, float]:
    random = Random(0)
    articles = read_json(data("qa/squad/dev.json.gz"))["data"]
    own, other = [], []
    for _ in range(count):
        home, away = (
            random.choice(article["paragraphs"]) for article in random.sample(articles, 2)
        )
        question = random.choice(home["qas"])["question"]
        own.append((question, home["context"]))
        other.append((question, away["context"]))
    right, wrong = ([a.score for a in predictor.predict_many(rows)] for rows in (own, other))
    return {
        "questions": count,
        "auroc": fmean((high > low) + (high == low) / 2 for high in right for low in wrong),
        "own_above_0.1": 100 * fmean(score > 0.1 for score in right),
        "other_above_0.1": 100 * fmean(score > 0.1 for score in wrong),
    }


def main() -> None:
    name, task, predictor = chosen_model(__doc__)
    kind = parts_of(predictor)[0].config.kind
    result: dict[str, Any] = {}
    for path in SETS[task] + (OTHER_DOMAINS if (task, kind) == ("qa", "lite") else []):
        result[path] = report(
            task, results(predictor, examples(path, None if kind == "lite" else SAMPLES.get(path)))
        )
    if task == "qa":
        result["paragraphs"] = paragraph_auroc(predictor, PARAGRAPH_TRIALS[kind])
    save(f"accuracy-{name}", result)


if __name__ == "__main__":
    main()
