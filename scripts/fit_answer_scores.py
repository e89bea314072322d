"""Fit the weights of an answer's score, and print them for `pipelines/answering/confidence.py`.

    python -m scripts.fit_answer_scores [MODEL]

It reads the model-written questions in data/questions, and a sample of those paragraphs of SQuAD
2.0's dev set that benchmarks/questions.py leaves out.
"""

import sys
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.common import records
from benchmarks.questions import squad2_questions
from factwise import Answerer, read_documents
from factwise.evaluation.metrics import abstaining_scores
from factwise.pipelines.answerer import search_of
from factwise.pipelines.answering.confidence import Signs, signs_of
from factwise.pipelines.answering.pipeline import Search
from factwise.pipelines.answering.spans import answer_at, best_spans
from factwise.pipelines.predictor import pipeline_of

OWN = Path(__file__).parents[1] / "data/questions"
SQUAD_QUESTIONS = 150  # With an answer, and as many without.
RIDGE = 0.1


class Asked(NamedTuple):
    """For the best span of each excerpt, its signs and its F1."""

    signs: list[Signs]
    f1: list[float]
    is_answerable: bool


def asked(answerer: Answerer, search: Search, gold: list[str]) -> Asked:
    pipeline = pipeline_of(answerer)
    windows, signs, f1 = pipeline.windows_of(search), [], []
    inputs = [window.model_input() for window in windows]
    for window, logits in zip(windows, pipeline.model.predict(inputs), strict=True):
        span = next(best_spans(window, logits, pipeline.model.longest_span))
        signs.append(signs_of(window, logits, span))
        f1.append(abstaining_scores(answer_at(window, span, 0, found=True).answer, gold)[1])
    return Asked(signs, f1, bool(gold))


def read_sets(answerer: Answerer) -> dict[str, list[Asked]]:
    handbook = read_documents(OWN / "handbook")
    sets = {
        name: [
            asked(
                answerer,
                search_of(row["question"], row.get("context", handbook), row.get("facts")),
                row["answers"],
            )
            for row in records(OWN / f"{name}.jsonl")
        ]
        for name in ("handbook", "facts")
    }
    rows = squad2_questions(for_tuning=True)
    kinds = ([own for own in rows if own.unanswerable == kind] for kind in (False, True))
    sample = [own for kind in kinds for own in Random(0).sample(kind, SQUAD_QUESTIONS)]
    sets["squad2"] = [
        asked(answerer, search_of(own.question, own.documents[0].text()), own.answers)
        for own in sample
    ]
    return sets


def fitted(questions: list[Asked]) -> np.ndarray:
    """Logistic regression by Newton's method. The bias comes first."""
    inputs = np.array([(1, *signs) for own in questions for signs in own.signs])
    targets = np.array([f1 >= 0.5 for own in questions for f1 in own.f1])
    weights = np.zeros(inputs.shape[1])
    for _ in range(30):
        scores = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * scores * (1 - scores)) @ inputs + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (scores - targets) + RIDGE * weights)
    return weights


def report(name: str, questions: list[Asked], weights: np.ndarray) -> None:
    best = [
        max(
            zip(1 / (1 + np.exp(-weights[0] - np.dot(own.signs, weights[1:]))), own.f1, strict=True)
        )
        for own in questions
    ]
    rows = [(own.is_answerable, *entry) for own, entry in zip(questions, best, strict=True)]
    print(f"{name}: threshold, answerable F1, unanswerable silent")
    for least in (0.2, 0.3, 0.4, 0.5, 0.6):
        f1 = fmean(f1 * (score >= least) for answerable, score, f1 in rows if answerable)
        silent = fmean(score < least for answerable, score, _ in rows if not answerable)
        print(f"  {least}  {f1:.1%}  {silent:.1%}")


def main() -> None:
    sets = read_sets(Answerer.load(*sys.argv[1:]))
    # Ours count twice, as few users write questions to mislead, which half of SQuAD 2.0's do.
    weights = fitted(2 * (sets["handbook"] + sets["facts"]) + sets["squad2"])
    print(f"_BIAS = {weights[0]:.2f}\n_WEIGHTS = {Signs(*weights[1:].round(2).tolist())}")
    for name, questions in sets.items():
        report(name, questions, weights)


if __name__ == "__main__":
    main()
