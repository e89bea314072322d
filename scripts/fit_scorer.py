"""Fit the checker's scorer to a model, and write shipped/scorer.json.

Usage: python -m scripts.fit_scorer [MODEL]

The wording's weights need no model, so they take all of RAGTruth that is not kept for measuring.
The verdict's take only texts that the model was not trained on.
"""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from sklearn.linear_model import LogisticRegression

from factwise import Checker, read_documents
from factwise.files.lines import read_lines
from factwise.pipelines.checker import judge_of
from factwise.pipelines.checking.judge import Judge
from factwise.pipelines.checking.pending import Pending
from factwise.pipelines.checking.scorer import SCORER_FILE, Scorer
from factwise.pipelines.inputs import checked_response
from factwise.types import LABELS
from scripts.checking_data import TASKS, Row, label_of, ragtruth
from scripts.remembered import remembering

OWN_CLAIMS = Path(__file__).parents[1] / "data/checks"
_ANSWERS_OF_A_KIND, _FACTCG_ROWS, _SPOILED_ROWS = 30, 80, 80
_VERB = re.compile(r"\b(?:is|are|was|were|will|can|should)(?= (?!not|no|also)\w)")
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?= [a-z])|(?<= )\d+(?= [a-z])")


@dataclass(frozen=True)
class Labelled:
    step: Pending
    label: str


def answers(judge: Judge, rows: Sequence[Row]) -> Iterator[Labelled]:
    for row in rows:
        response = checked_response(row["response"], row["source"], None, row["question"])
        for step in judge.steps(response):
            if isinstance(step, Pending):
                yield Labelled(step, label_of(row, step.claim))


def single(judge: Judge, claim: str, sources: object, label: str) -> Iterator[Labelled]:
    steps = list(judge.steps(checked_response(claim, sources)))
    if len(steps) == 1 and isinstance(steps[0], Pending):
        yield Labelled(steps[0], label)


def own_claims(judge: Judge) -> Iterator[Labelled]:
    """Each against all of the documents."""
    documents = read_documents(sorted(OWN_CLAIMS.glob("*.md")))
    labels = {label[0].upper(): label for label in LABELS}
    for path in sorted(OWN_CLAIMS.glob("*.txt")):
        for line in path.read_text().splitlines():
            yield from single(judge, line[3:], documents, labels[line[0]])


def factcg(judge: Judge) -> Iterator[Labelled]:
    path = Path(os.environ["FACTWISE_DATA"], "documents/factcg/train.jsonl.gz")
    for row in Random(0).sample(list(map(json.loads, read_lines(path))), _FACTCG_ROWS):
        label = "entailment" if row["label"] == "supported" else "neutral"
        yield from single(judge, row["claim"], row["document"], label)


def sample_of(rows: list[Row]) -> list[Row]:
    """From each task, about as many bad answers as good."""
    shuffled = Random(0).sample(rows, len(rows))
    kinds = [(task, is_bad) for task in TASKS for is_bad in (False, True)]
    alike = ([row for row in shuffled if (row["task"], row["hallucinated"]) == k] for k in kinds)
    return [row for own in alike for row in own[:_ANSWERS_OF_A_KIND]]


def spoiled(judge: Judge, sentences: Sequence[Labelled]) -> Iterator[Labelled]:
    """Supported sentences, denied or given another of their source's names or numbers."""
    random = Random(0)
    for own in random.sample(sentences, len(sentences)):
        claim, sources = own.step.claim.text, own.step.response.sources
        if own.label != "entailment" or own.step.wording.features["best_share"] < 0.7:
            continue
        changes = [(verb, f"{verb[0]} not") for verb in _VERB.finditer(claim)][:1]
        for word in _NAME_OR_NUMBER.finditer(claim):
            others = [w for w in _NAME_OR_NUMBER.findall(str(sources)) if w not in claim]
            changes += [(word, w) for w in others if w.isdigit() == word[0].isdigit()][:1]
        if changes:
            place, text = random.choice(changes)
            false = claim[: place.start()] + text + claim[place.end() :]
            yield from single(judge, false, sources, "contradiction")


def regression(rows: Sequence[tuple[Mapping[str, float], bool, float]]) -> dict[str, float]:
    """A row is its features, whether it is supported, and its weight."""
    features, truths, weights = zip(*rows, strict=True)
    model = LogisticRegression(max_iter=500).fit(
        [[*own.values()] for own in features], truths, weights
    )
    names, values = ["bias", *features[0]], [*model.intercept_, *model.coef_[0]]
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}


def wording_weights(judge: Judge) -> dict[str, float]:
    """The training file is skewed to bad answers, and counts for less."""
    return regression(
        [
            (own.step.wording.features, own.label == "entailment", 1 if row["source_id"] else 0.4)
            for row in ragtruth("adapter") + ragtruth("scorer")
            for own in answers(judge, [row])
        ]
    )


def verdict_weights(judge: Judge, scorer: Scorer) -> dict[str, float]:
    """The weights of each set's good and bad sentences decide what a score of 0.5 means."""
    sentences = list(answers(judge, sample_of(ragtruth("scorer"))))
    rows = []
    for labelled, good, bad in (
        (sentences, 1, 2),
        (own_claims(judge), 3, 6),
        (islice(spoiled(judge, sentences), _SPOILED_ROWS), 1, 1),
        (factcg(judge), 0.5, 0.5),
    ):
        scored = [own for own in labelled if not own.step.wording.is_altered]
        shares = judge.probabilities([own.step.window for own in scored])
        for own, probabilities in zip(scored, shares, strict=True):
            features, is_good = (
                scorer.features(probabilities, own.step.wording),
                own.label == "entailment",
            )
            rows.append((features, is_good, good if is_good else bad))
    return regression(rows)


def main(model: str = "nli") -> None:
    judge = judge_of(remembering(Checker.load(model), model))
    scorer = Scorer(wording_weights(judge), {})
    scorer = replace(scorer, verdict=verdict_weights(judge, scorer))
    SCORER_FILE.write_text(f"{json.dumps(asdict(scorer), indent=1)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
