"""Rows a second beside the peers, each system in a process of its own."""

import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any

from benchmarks.ablation import STOCK, pasted
from benchmarks.common import RESULTS, examples, measured, records, write_records
from benchmarks.written import WRITTEN
from factwise import KnowledgeBase
from factwise.artifacts.folder import find_model, read_config
from factwise.evaluation.metrics import answer_scores
from factwise.pipelines.runs import PREDICTORS
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of
from factwise.training.synthetic.vocabulary import Vocabulary, is_content
from factwise.types import Pair

MNLI, SQUAD = "nli/mnli/dev_mismatched.jsonl.gz", "qa/squad/dev.json.gz"
WRITTEN_ROWS, MNLI_ROWS, SQUAD_ROWS = 128, 1_000, 48
# A lite model needs more rows to be timed well. It is scored on the same rows as the others.
LITE_TIMES_MORE = 8
STORED_FACTS, FACTS_PER_ROW, SINGLE_CALLS = 10_000, 3, 7

Row = dict[str, Any]


def written() -> dict[str, Any]:
    pairs = examples(WRITTEN, WRITTEN_ROWS)
    peer = run("large", list(map(_row, map(pasted, pairs))))
    return beside(peer, {name: run(name, list(map(_row, pairs))) for name in ("nli", "nli-large")})


def mnli() -> dict[str, Any]:
    rows = list(map(_row, examples(MNLI, MNLI_ROWS * LITE_TIMES_MORE)))
    own = {"nli": run("nli", rows[:MNLI_ROWS]), "nli-lite": run("nli-lite", rows, MNLI_ROWS)}
    with tempfile.TemporaryDirectory() as folder:
        kb = idle_facts(rows[:MNLI_ROWS], Path(folder))
        own["nli with facts"] = run("nli", rows[: MNLI_ROWS // 5], kb=kb)
        own["nli-lite with facts"] = run("nli-lite", rows[:MNLI_ROWS], kb=kb)
    return beside(run("xsmall", rows[:MNLI_ROWS]), own)


def squad() -> dict[str, Any]:
    rows = [
        {"question": own.question, "context": own.documents[0].text(), "gold": own.answers}
        for own in examples(SQUAD, SQUAD_ROWS * LITE_TIMES_MORE)
    ]
    own = {"qa": run("qa", rows[:SQUAD_ROWS]), "qa-lite": run("qa-lite", rows, SQUAD_ROWS)}
    return beside(run("backbone", rows[:SQUAD_ROWS]), own)


def check() -> dict[str, Any]:
    measured([sys.executable, "-m", "benchmarks.checking_speed"])
    figures = json.loads((RESULTS / "checking-speed.json").read_text())
    return {name: own for name, own in figures.items() if isinstance(own, dict) and "ratio" in own}


def idle_facts(rows: list[Row], folder: Path) -> str:
    """A knowledge base in which three facts a row, on average, name a word and decide nothing."""
    texts = [f"{row['premise']} {row['hypothesis']}" for row in rows]
    random, vocabulary = Random(0), Vocabulary(texts)
    rows_with = Counter(word for text in texts for word in set(map(lemma, words_of(text))))
    words = [word for word in rows_with if is_content(word) and rows_with[word] <= 3]
    terms, matches = [], 0
    for word in random.sample(sorted(words), len(words)):
        if matches < FACTS_PER_ROW * len(rows):
            terms.append(word)
            matches += rows_with[word]
    coined = (f"{vocabulary.word(random)}{number}" for number in count())
    terms += islice(coined, STORED_FACTS - len(terms))
    wordings = ["{} is another name for {}.", "{} is a kind of {}.", "{} is the opposite of {}."]
    facts = (random.choice(wordings).format(next(coined), term) for term in terms)
    (folder / "facts.txt").write_text("\n".join(facts))
    with KnowledgeBase(folder / "facts.db") as kb:
        kb.import_file(folder / "facts.txt")
    return str(folder / "facts.db")


def beside(peer: dict[str, float], systems: dict[str, dict[str, float]]) -> dict[str, Any]:
    return {
        name: {**own, "ratio": own["rows_per_second"] / peer["rows_per_second"]}
        for name, own in {"peer": peer, **systems}.items()
    }


def run(system: str, rows: list[Row], scored: int | None = None, kb: str = "") -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = write_records(Path(folder, "rows.jsonl"), rows)
        done = measured([sys.executable, "-m", "benchmarks.throughput", system, path, kb])
    figures = json.loads(done.output)
    outputs = zip(figures.pop("outputs")[:scored], rows, strict=False)
    score = 100 * fmean(answer_scores(output, row["gold"], "squad")[1] for output, row in outputs)
    return {**figures, "rows": len(rows), "score": score, "megabytes": done.megabytes}


def work(system: str, path: str, kb: str) -> None:
    """One pass over rows that no cache has seen, after a few others that load every part."""
    rows, predict = records(Path(path)), _predictor(system, kb)

    def timed(rows: Sequence[Row]) -> tuple[float, list[str]]:
        start = time.perf_counter()
        outputs = predict(rows)
        return time.perf_counter() - start, outputs

    for facts in ([], ["A warm-up is a run of 5 km."]):
        texts = dict.fromkeys(
            ("premise", "hypothesis", "question", "context"), "A warm-up, 3 miles."
        )
        predict([{**texts, "facts": facts}])
    seconds, outputs = timed(rows)
    figures = {
        "rows_per_second": len(rows) / seconds,
        "one_call_ms": 1000 * median(timed([row])[0] for row in rows[:SINGLE_CALLS]),
    }
    print(json.dumps({**figures, "outputs": outputs}))


def _predictor(system: str, kb: str) -> Callable[[Sequence[Row]], list[str]]:
    if system in (*STOCK, "backbone"):
        from benchmarks.peers import PairPeer, QuestionPeer

        qa = read_config(find_model("qa"))
        return (
            PairPeer(*STOCK[system]) if system in STOCK else QuestionPeer(qa.backbone, qa.revision)
        )
    task = read_config(find_model(system)).task
    predictor, field = (
        PREDICTORS[task].load(system, kb=kb or None),
        "label" if task == "nli" else "answer",
    )
    return lambda rows: [getattr(result, field) for result in predictor.predict_many(rows)]


def _row(pair: Pair) -> Row:
    texts = {"premise": pair.premise, "hypothesis": pair.hypothesis}
    return {**texts, "facts": list(pair.facts), "gold": [pair.label]}


if __name__ == "__main__":
    work(*sys.argv[1:])
