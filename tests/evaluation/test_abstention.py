"""SQuAD 2.0's measure, against figures worked out by the official script's rules."""

import json
from collections import Counter

import pytest

from factwise.evaluation.metrics import AnswerTally
from factwise.evaluation.official import expects_a_span, score_predictions
from factwise.evaluation.readers.examples import example_rows
from support import write_rows

CONTEXT = "Mara keeps black bees."
GOLD = {"a": ["black bees", "the"], "b": ["Mara"], "c": [], "d": []}
PREDICTIONS = {"a": "bees", "b": "", "c": "", "d": "Mara"}


def official_layout(path, gold=GOLD, version="v2.0"):
    qas = [
        {"id": id_, "question": "What?", "answers": [{"text": text} for text in texts]}
        | ({"is_impossible": not texts} if version == "v2.0" else {})
        for id_, texts in gold.items()
    ]
    data = [{"paragraphs": [{"context": CONTEXT, "qas": qas}]}]
    path.write_text(json.dumps({"version": version, "data": data}))
    return path


def rows_layout(path, answers=lambda texts: texts):
    rows = [
        {"id": id_, "question": "What?", "context": CONTEXT, "answers": answers(texts)}
        for id_, texts in GOLD.items()
    ]
    return write_rows(path, rows)


def hugging_face_layout(path):
    return rows_layout(path, lambda texts: {"text": texts, "answer_start": []})


def cell_layout(path):
    return rows_layout(path, json.dumps)


@pytest.mark.parametrize("write", [official_layout, rows_layout, hugging_face_layout, cell_layout])
def test_unanswerable_rows_count_in_every_layout(tmp_path, write):
    (predictions := tmp_path / "p.json").write_text(json.dumps(PREDICTIONS))
    questions = write(tmp_path / "q.json")
    assert score_predictions(questions, predictions, Counter()) == {
        "exact_match": 25,
        "f1": pytest.approx(100 * (2 / 3 + 1) / 4),
        "rows": 4,
        "answerable_exact_match": 0,
        "answerable_f1": pytest.approx(100 / 3),
        "answerable_rows": 2,
        "unanswerable_silent": 50,
        "unanswerable_rows": 2,
        "unanswered": 0,
    }
    assert not all(map(expects_a_span, example_rows(questions)))


@pytest.mark.parametrize(("metric", "f1"), [("squad", 100), ("squad2", 0)])
def test_an_answer_that_is_not_found_counts_only_where_every_question_has_one(metric, f1):
    tally = AnswerTally()
    tally.add("Mara", ["Mara"], metric, found=False)
    assert tally.report()["f1"] == f1


@pytest.mark.parametrize("version", ["1.1", "v2.0"])
def test_evaluate_agrees_with_its_own_prediction_file(cli, tmp_path, tiny_folders, version):
    gold = GOLD if version == "v2.0" else {"a": [CONTEXT]}
    questions, output = official_layout(tmp_path / "q.json", gold, version), tmp_path / "p.json"
    model = ("--model", tiny_folders["qa"])
    cli("predict", questions, "--format", "squad", "-o", output, *model)
    written = [
        record["answer"] if record["found"] or version == "1.1" else ""
        for record in cli("predict", questions, *model).records
    ]
    assert list(json.loads(output.read_text()).values()) == written
    (direct,) = cli("evaluate", questions, "--json", *model).records
    (scored,) = cli("evaluate", questions, "--json", "--predictions", output).records
    assert (direct["rows"], direct["f1"]) == (len(gold), scored["f1"])
