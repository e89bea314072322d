"""A MultiNLI premise planted between sentences of Wikipedia, and a claim that follows from it."""

from collections import Counter
from random import Random

from benchmarks.common import chosen_model, examples, save
from factwise.pipelines.runs import AnyPredictor

TRIALS, CONTROLS, DOCUMENT_WORDS = 100, 20, 5_000


def planted(predictor: AnyPredictor) -> dict[str, int]:
    random = Random(0)
    paragraphs = list(
        dict.fromkeys(q.documents[0].text() for q in examples("qa/squad/dev.json.gz"))
    )
    pairs = [
        pair
        for pair in examples("nli/mnli/dev_mismatched.jsonl.gz")
        if pair.label == "entailment" and pair.premise[0].isupper() and pair.premise.endswith(".")
    ]
    counts = Counter(trials=TRIALS, controls=CONTROLS)
    for trial, pair in enumerate(random.sample(pairs, TRIALS)):
        start, words = random.randrange(len(paragraphs) - 100), []
        while len(words) < DOCUMENT_WORDS:
            words, start = words + paragraphs[start].split(), start + 1
        cut = random.choice([i for i, word in enumerate(words, 1) if word.endswith(".")])
        before = " ".join(words[:cut]) + " "
        verdict = predictor.predict(
            f"{before}{pair.premise} {' '.join(words[cut:])}", pair.hypothesis
        )
        evidence = verdict.evidence
        overlap = min(evidence.end, len(before) + len(pair.premise)) - max(
            evidence.start, len(before)
        )
        found = 2 * overlap >= min(len(pair.premise), evidence.end - evidence.start)
        counts["right"] += verdict.label == "entailment" and found
        counts["right_without_the_document"] += (
            predictor.predict(pair.premise, pair.hypothesis).label == "entailment"
        )
        if trial < CONTROLS:
            control = predictor.predict(" ".join(words), pair.hypothesis)
            counts[f"{control.label}_without_the_sentence"] += 1
    return dict(counts)


if __name__ == "__main__":
    name, _, predictor = chosen_model(__doc__)
    save(f"documents-{name}", planted(predictor))
