"""Speed and memory beside the peers, on the same rows, each system in a process of its own."""

import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice, product
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any

import torch

from benchmarks.common import FACTWISE, examples, measured, records, save, write_records
from benchmarks.peers import NLI_PEER, PEERS
from factwise import KnowledgeBase
from factwise.evaluation.metrics import answer_scores
from factwise.pipelines.runs import PREDICTORS
from factwise.text.lemmas import lemma
from factwise.text.tokens import words_of
from factwise.training.synthetic.vocabulary import Vocabulary, is_content

SETS = {"nli": ("nli/mnli/dev_mismatched.jsonl.gz", 2_000), "qa": ("qa/squad/dev.json.gz", 200)}
STORED_FACTS, FACTS_PER_ROW, SINGLE_CALLS = 10_000, 3, 30
WARM_SECONDS = 10  # A lite model's single pass is too short to time well.
ROUNDS = 3  # The systems take turns, so that a machine's slow minute falls on no one alone.
_PAIR = ("A man is playing a guitar.", "A person is making music.")
_PEER_SCRIPT = (
    f"from sentence_transformers import CrossEncoder as C; C({NLI_PEER!r}).predict([{_PAIR}])"
)

Predict = Callable[[Sequence[dict[str, Any]]], list[str]]


def write_inputs(task: str, folder: Path) -> None:
    """The rows, and a knowledge base in which three facts a row, on average, name their words."""
    rows = [
        {"premise": e.premise, "hypothesis": e.hypothesis, "gold": [e.label]}
        if task == "nli"
        else {"question": e.question, "context": e.documents[0].text(), "gold": e.answers}
        for e in examples(*SETS[task])
    ]
    write_records(folder / "rows.jsonl", rows)
    texts = [" ".join(list(row.values())[:2]) for row in rows]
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


def work(task: str, system: str, folder: str, kb: str = "") -> None:
    """In a process of its own: the rows with cold caches, again with warm ones, then one by one."""
    rows, read = records(Path(folder, "rows.jsonl")), []
    if system == "peer":
        predict: Predict = PEERS[task]()
    else:
        predictor = PREDICTORS[task].load(system, kb=kb or None)

        def predict(rows: Sequence[dict[str, Any]]) -> list[str]:
            results = list(predictor.predict_many(rows))
            read.extend(sum(fact.source == "facts.txt" for fact in r.facts) for r in results)
            return [result.label if task == "nli" else result.answer for result in results]

    def timed(rows: Sequence[dict[str, Any]]) -> tuple[float, list[str]]:
        start = time.perf_counter()
        outputs = predict(rows)
        return time.perf_counter() - start, outputs

    predict([dict.fromkeys(rows[0], "Warm up.") | {"facts": []}])
    (cold, outputs), warm = timed(rows), []
    while sum(warm) < WARM_SECONDS:
        warm.append(timed(rows)[0])
    quality = (
        answer_scores(o, row["gold"], "squad")[1] for o, row in zip(outputs, rows, strict=True)
    )
    result = {
        "cold_rows_per_second": len(rows) / cold,
        "warm_rows_per_second": len(rows) / fmean(warm),
        "one_call_ms": 1000 * median(timed([row])[0] for row in rows[:SINGLE_CALLS]),
        "score": 100 * fmean(quality),
        "facts_per_row": fmean(read or [0]),
    }
    print(json.dumps(result))


def compare(task: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(task, Path(folder))
        systems = {"peer": ["peer", folder]}
        for model in (task, f"{task}-lite"):
            systems |= {
                model: [model, folder],
                f"{model} with facts": [model, folder, f"{folder}/facts.db"],
            }
        rounds = defaultdict(list)
        for _, (name, arguments) in product(range(ROUNDS), systems.items()):
            run = measured([sys.executable, "-m", "benchmarks.speed", task, *arguments])
            rounds[name].append({**json.loads(run.output), "megabytes": run.megabytes})
    figures = {
        name: {key: median(run[key] for run in runs) for key in runs[0]}
        for name, runs in rounds.items()
    }
    peer = dict(figures["peer"])
    for own in figures.values():
        own["ratios"] = {key: own[key] / peer[key] for key in peer if peer[key]}
    for name, runs in rounds.items():
        figures[name]["warm_by_round"] = [run["warm_rows_per_second"] for run in runs]
    return {"rows": SETS[task][1], **figures}


def start_up() -> dict[str, Any]:
    commands = {
        "peer": [sys.executable, "-c", _PEER_SCRIPT],
        "nli": [*FACTWISE, "entail", *_PAIR],
        "nli-lite": [*FACTWISE, "entail", *_PAIR, "--model", "nli-lite"],
        "help": [*FACTWISE, "--help"],
    }
    # Offline, so that the peer's time holds no calls to the hub.
    seconds = {
        name: min(measured(command, HF_HUB_OFFLINE="1").seconds for _ in range(2))
        for name, command in commands.items()
    }
    return {name: {"seconds": own, "ratio": own / seconds["peer"]} for name, own in seconds.items()}


def main() -> None:
    for task in SETS:  # Downloads and exports are done once, and are not what is measured.
        PREDICTORS[task].load()
    # The ratios differ twofold between kinds of processor, so each kind keeps its own file.
    name = f"speed-{torch.backends.cpu.get_cpu_capability().lower()}"
    save(name, {**{task: compare(task) for task in SETS}, "start_up": start_up()})


if __name__ == "__main__":
    work(*sys.argv[1:]) if sys.argv[1:] else main()
