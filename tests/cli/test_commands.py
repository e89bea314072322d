import gzip
import json
import subprocess
import sys

import pytest

from support import PAIRS, QUESTIONS, write_rows


@pytest.fixture
def nli(tiny_folders):
    return ["--model", tiny_folders["nli"]]


@pytest.fixture
def qa(tiny_folders):
    return ["--model", tiny_folders["qa"]]


def test_help_and_kb_load_no_torch(tmp_path):
    code = f"""
import sys, factwise
from factwise.cli import run
assert run(["--help"]) == run(["train", "--help"]) == 0
assert run(["kb", "add", r"{tmp_path}/kb", "a is b"]) == 0
assert "torch" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_json_of_a_verdict_and_of_an_answer(cli, nli, qa):
    (verdict,) = cli(
        "entail", "A cat.", "A dog.", "--fact", "cat means dog", "--json", *nli
    ).records
    assert list(verdict) == ["label", "probabilities", "evidence", "facts", "facts_left_out"]
    assert verdict["evidence"] == {"start": 0, "end": 6}
    assert verdict["facts"] == [{"id": None, "text": "cat means dog", "source": "user"}]
    (answer,) = cli("answer", "Who?", "--context", "Mara.", "--json", *qa).records
    assert list(answer) == [
        "answer",
        "start",
        "end",
        "score",
        "document",
        "facts",
        "facts_left_out",
        "found",
        "sentence",
        "sentence_start",
        "line",
        "page",
    ]


def test_the_terminal_view_ranks_facts_and_keeps_text_as_text(cli, nli):
    facts = ["--fact", "A wug is a bird.", "--fact", "[bold]cat[/bold] means \x1b[2J dog"]
    lines = cli("entail", "A cat.", "A dog.", "--explain", *facts, *nli).out.splitlines()
    effects = [abs(float(line.split()[0])) for line in lines[2:]]
    assert effects == sorted(effects, reverse=True)
    assert any(
        line.endswith("[bold]cat[/bold] means  [2J dog  [user]  updated: cat, dog")
        for line in lines
    )


def test_offsets_index_a_file_with_its_own_line_ends(cli, qa, tmp_path):
    texts = {
        str(tmp_path / name): f"Intro\r\n\r\n{name} keeps bees.\r\n"
        for name in ("a.txt", "b.md.gz")
    }
    (tmp_path / "a.txt").write_bytes(next(iter(texts.values())).encode())
    (tmp_path / "b.md.gz").write_bytes(gzip.compress(list(texts.values())[1].encode()))
    flags = [
        "answer",
        "Who?",
        "--top",
        30,
        *(part for name in texts for part in ("--file", name)),
        *qa,
    ]
    answers = cli(*flags, "--json").records
    assert {answer["document"] for answer in answers} == set(texts)
    assert all(texts[a["document"]][a["start"] : a["end"]] == a["answer"] for a in answers)
    assert f"{answers[0]['document']}:{answers[0]['line']}" in cli(*flags).out


def test_a_bad_row_keeps_its_place_and_the_rest_go_on(cli, qa, tmp_path):
    rows = [
        {"id": 0, "question": "Who?", "context": " "},
        {**QUESTIONS[0], "facts": ["a is b"]},
        PAIRS[0],
        QUESTIONS[1],
    ]
    ran = cli("predict", write_rows(tmp_path / "rows.jsonl", rows), *qa)
    assert ran.records[0] == {
        "id": 0,
        "error": f"{tmp_path}/rows.jsonl, row 1: the context is empty",
    }
    assert "row 3: a row for entailment" in ran.records[2]["error"]
    assert [(r["id"], len(r["facts"])) for r in ran.records[1::2]] == [
        ("cat-garden", 1),
        ("cat-barn", 0),
    ]
    assert (ran.status, ran.err.count("rows.jsonl")) == (1, 2)


@pytest.mark.parametrize("name", ["empty.jsonl", "empty.csv"])
def test_an_empty_file_gives_an_empty_result(cli, tmp_path, name):
    (tmp_path / name).touch()
    assert cli("predict", tmp_path / name) == (0, "", "")


def test_a_failed_run_leaves_the_old_output(cli, nli, tmp_path):
    packed = gzip.compress(write_rows(tmp_path / "rows.jsonl", PAIRS * 20).read_bytes())
    (tmp_path / "rows.jsonl.gz").write_bytes(packed[:-20])
    (tmp_path / "out").write_text("old")
    assert (
        "cut off" in cli("predict", tmp_path / "rows.jsonl.gz", "-o", tmp_path / "out", *nli).error
    )
    assert (tmp_path / "out").read_text() == "old"
    assert "also an input" in cli("predict", tmp_path / "out", "-o", tmp_path / "out", *nli).error


def test_evaluate_agrees_with_counting_predictions(cli, nli, tmp_path):
    path = write_rows(tmp_path / "rows.jsonl", [*PAIRS[:50], {**PAIRS[0], "label": "-"}])
    predicted = [record["label"] for record in cli("predict", path, *nli).records]
    pairs = [(row["label"], label) for row, label in zip(PAIRS[:50], predicted, strict=False)]
    (report,) = cli("evaluate", path, "--json", *nli).records
    assert report["accuracy"] == 2 * sum(gold == label for gold, label in pairs)
    assert all(
        n == pairs.count((gold, label))
        for gold, row in report["confusion"].items()
        for label, n in row.items()
    )
    assert report["skipped"] == 1
    assert "recall" in cli("evaluate", path, *nli).out


def test_the_scorer_reproduces_the_official_scores(cli, data):
    folder = data / "qa/squad"
    official = json.loads((folder / "predictions/official_scores.json").read_text())
    assert len(official) == 5
    for name, scores in official.items():
        flags = ["--predictions", folder / f"predictions/{name}.json.gz", "--json"]
        (report,) = cli("evaluate", folder / "dev.json.gz", *flags).records
        for key in ("exact_match", "f1", "unanswered"):
            assert report[key] == pytest.approx(scores[key])


def test_triviaqas_official_sample_scores(cli, data):
    folder = data / "qa/formats/triviaqa-official-sample"
    flags = ["--predictions", folder / "sample_predictions.json", "--json"]
    (report,) = cli("evaluate", folder / "triviaqa_sample.json", *flags).records
    # The sample has two documents for its question, and a prediction for one.
    assert (report["exact_match"], report["unanswered"]) == (50, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "nowhere.csv"], "nowhere.csv: no such file"),
        (["entail", "only one"], "give a premise and a hypothesis"),
        (["entail", "", "b"], "the premise is empty"),
        (["entail", "a", "b", "--model", "nlii"], "no such model"),
        (["entail", "a", "b", "--model", "qa-lite"], "is a model for question answering"),
        (["entail", "a", "b", "--kb", "typo.db"], "no such knowledge base"),
        (["entail", "a", "b", "--colour"], "No such option"),
        (["answer", "Who?"], "--context or with --file"),
        (["kb", "search", "typo.db", "a"], "no such knowledge base"),
        (["kb", "import", "new.db", "nowhere.csv"], "no such file"),
        (["kb", "add", "new.db", "a", "is", "b"], "put quotes"),
        (["serve", "--host", "0.0.0.0"], "needs a secret"),
        (["serve", "--model", "nli", "--model", "nli-lite"], "same task"),
    ],
)
def test_a_mistake_is_one_line_and_makes_no_file(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FACTWISE_TOKEN", raising=False)
    assert cause in cli(*arguments).error
    assert list(tmp_path.iterdir()) == []


def test_facts_are_added_found_and_taken_back(cli, tmp_path):
    kb = tmp_path / "kb.db"
    assert cli("kb", "add", kb, "A zorble is a hat.").out == "1\tA zorble is a hat.\t[user]\n"
    assert cli("kb", "search", kb, "Zorbles").out == "1\tA zorble is a hat.\t[user]\n"
    cli("kb", "hide", kb, "sofa means couch")
    (stats,) = cli("kb", "stats", kb, "--json").records
    assert (stats["facts"], stats["hidden"], stats["sources"]) == (1, 1, {"user": 1})
    assert cli("kb", "remove", kb, 1).out == "1 removed\n"
    assert "no such fact" in cli("kb", "remove", kb, 1).error
