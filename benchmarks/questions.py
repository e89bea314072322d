"""Answers and silence, beside the stock backbone, and the time of a question over a folder.

    python -m benchmarks.questions [PART...] [--model NAME] [--limit N]

Parts that are not named keep their figures. Run `speed` on a quiet machine, in a git checkout.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.common import RESULTS, data, examples, measured, records, save
from factwise import Answerer, read_documents
from factwise.evaluation.metrics import AnswerTally, abstaining_scores
from factwise.evaluation.readers.question_files import read_questions
from factwise.pipelines.answering.glossing_model import GlossingModel
from factwise.pipelines.pipeline import fitting
from factwise.pipelines.runs import parts_of
from factwise.retrieval.index import index_of
from factwise.runtime.logits import span_logits
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize
from factwise.types import Question

SQUAD2 = "qa/squad2/dev-half.json.gz"
HANDBOOK = "documents/handbook"
EARLIER = "47a253a"
_BANDS = 4

# Either version runs this. The first question loads the model and builds the index.
_TIMED = """
import sys, time
from pathlib import Path
import factwise
folder, questions = Path(sys.argv[1]), sys.argv[2:]
if hasattr(factwise, "read_documents"):
    sources = warm = factwise.read_documents(folder)
else:
    sources, warm = {p.name: p.read_text() for p in folder.iterdir()}, {"a": "It is so."}
answerer = factwise.Answerer.load()
answerer.rank("Who approves leave?", warm)
start = time.perf_counter()
for question in questions:
    answerer.rank(question, sources)
print((time.perf_counter() - start) / len(questions))
"""


class Given(NamedTuple):
    answer: str
    found: bool


def squad2_questions(*, for_tuning: bool) -> list[Question]:
    """A quarter of SQuAD 2.0's paragraphs set the scores, and the rest are reported."""
    rows = (own for own in read_questions(data(SQUAD2)) if isinstance(own, Question))
    return [own for own in rows if (zlib.crc32(_context(own).encode()) % 4 == 0) == for_tuning]


def stock(answerer: Answerer, question: str, texts: Iterable[str]) -> Given:
    """The bare backbone's best span in any of the texts, found if it beats "no answer"."""
    model, second, spans = parts_of(answerer)[0], tokenize(question), []
    for tokens in map(tokenize, texts):
        for _, part in fitting(model, tokens, second, range(len(tokens)), model.longest_span):
            first = tokens.stretch(part.start, part.stop)
            logits = span_logits(model.predict([ModelInput(first, second)])[0], model.longest_span)
            start, further = divmod(int(logits.argmax()), model.longest_span)
            spans.append(
                (logits.max(), first.text[first.starts[start] : first.ends[start + further]])
            )
    margin, answer = max(spans)
    return Given(answer, bool(margin > 0))


def tallied(given: Iterable[Any], golds: Iterable[Sequence[str]], metric: Any) -> dict[str, Any]:
    tally = AnswerTally()
    for own, gold in zip(given, golds, strict=True):
        tally.add(own.answer, gold, metric, found=own.found)
    return tally.report()


def calibration(answers: Sequence[Any], golds: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """For each band of scores, how many answers have an F1 of at least 50."""
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(_BANDS)]
    for own, gold in zip(answers, golds, strict=True):
        is_right = abstaining_scores(own.answer, gold)[1] >= 0.5
        bands[min(int(own.score * _BANDS), _BANDS - 1)].append((own.score, is_right))
    return [
        {"rows": len(band), "score": fmean(s for s, _ in band), "right": fmean(r for _, r in band)}
        for band in bands
        if band
    ]


def on_paragraphs(
    answerer: Answerer,
    rows: list[Question],
    limit: int,
    peers: dict[str, Callable[[Question], tuple[str, str]]],
) -> dict[str, Any]:
    """`peers` give the question and the text that the stock backbone reads."""
    rows = Random(0).sample(rows, len(rows))[:limit]
    golds, metric = [own.answers for own in rows], rows[0].metric
    answers = list(answerer.predict_many((q.question, _context(q), q.facts) for q in rows))
    result = {**tallied(answers, golds, metric), "found": 100 * fmean(a.found for a in answers)}
    if metric == "squad2":
        result["calibration"] = calibration(answers, golds)
    for name, texts in peers.items() if _has_backbone(answerer) else ():
        given = (stock(answerer, question, [text]) for question, text in map(texts, rows))
        result[name] = tallied(given, golds, metric)
    return result


def squad2(answerer: Answerer, limit: int) -> dict[str, Any]:
    rows = squad2_questions(for_tuning=False)
    return on_paragraphs(answerer, rows, limit, {"stock": lambda q: (q.question, _context(q))})


def squad(answerer: Answerer, limit: int) -> dict[str, Any]:
    rows = examples("qa/squad/dev.json.gz")
    return on_paragraphs(answerer, rows, limit, {"stock": lambda q: (q.question, _context(q))})


def facts(answerer: Answerer, limit: int) -> dict[str, Any]:
    peers = {"stock_pasted": lambda q: (q.question, " ".join([*q.facts, _context(q)]))}
    return on_paragraphs(answerer, examples("facts/qa.jsonl"), limit, peers)


def handbook(answerer: Answerer, limit: int) -> dict[str, Any]:
    rows = records(data(f"{HANDBOOK}/questions.jsonl"))[:limit]
    sources = read_documents(data(f"{HANDBOOK}/docs"))
    questions, golds = ([row[name] for row in rows] for name in ("question", "answers"))
    answers = [answerer.rank(question, sources)[0] for question in questions]
    result = {**tallied(answers, golds, "squad2"), "calibration": calibration(answers, golds)}
    if _has_backbone(answerer):
        search = index_of(sources).search
        given = (stock(answerer, q, [own.text for own in search(q, top=3)]) for q in questions)
        result["stock_on_bm25"] = tallied(given, golds, "squad2")
    return result


def speed(_: Answerer, limit: int) -> dict[str, Any]:
    """Seconds a question with the default model. The earlier version read every page each time."""
    questions = [row["question"] for row in records(data(f"{HANDBOOK}/questions.jsonl"))][:limit]
    command = [sys.executable, "-c", _TIMED, data(f"{HANDBOOK}/docs")]
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", EARLIER, "src"])
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        earlier = float(measured([*command, *questions[:2]], PYTHONPATH=f"{folder}/src").output)
    now = float(measured([*command, *questions]).output)
    return {"seconds": now, f"seconds_at_{EARLIER}": earlier, "times_as_fast": earlier / now}


def _context(question: Question) -> str:
    return question.documents[0].text()


def _has_backbone(answerer: Answerer) -> bool:
    return isinstance(parts_of(answerer)[0], GlossingModel)


def main() -> None:
    parts = {part.__name__: part for part in (handbook, squad2, squad, facts, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--model", default="qa")
    parser.add_argument("--limit", type=int, default=200, help="the size of each seeded sample")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {min(unknown)}")
    answerer, name = Answerer.load(arguments.model), f"questions-{Path(arguments.model).name}"
    path = RESULTS / f"{name}.json"
    result = json.loads(path.read_text()) if path.exists() else {}
    for part in arguments.parts or [own for own in parts if own != "speed"]:
        result[part] = parts[part](answerer, arguments.limit)
        save(name, result)


if __name__ == "__main__":
    main()
