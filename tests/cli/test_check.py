import csv
import json

import pytest

SOURCE = "# Pets\n\nA cat sleeps here.\n\nThe dog eats at 6 pm.\n"
GOOD, BAD = "A cat sleeps here.", "The dog eats at 7 pm."


@pytest.fixture
def run(cli, tiny_folders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/pets.md").write_text(SOURCE)
    (tmp_path / "docs/other.txt").write_text("Birds sing.")
    return lambda *arguments: cli(*arguments, "--model", tiny_folders["nli"])


def test_the_exit_code_says_whether_all_is_supported(run):
    good, bad = (run("check", text, "--source", "docs") for text in (GOOD, f"Hi! {GOOD} {BAD}"))
    assert (good.status, bad.status) == (0, 3)
    assert "pets.md:3" in good.out
    assert "pets.md:5: The dog eats at 6 pm." in bad.out
    assert bad.out.splitlines()[-1].startswith("Not supported: 1 of 2")


@pytest.mark.parametrize(
    "arguments",
    [
        [GOOD, "--source", "docs/other.txt", "--source", "docs/pets.md"],
        [GOOD, "--source", "docs/other.txt", "docs/pets.md"],
        ["--source", "docs/other.txt", "docs/pets.md", GOOD],
        ["--response-file", "answer.txt", "--source", "docs/other.txt", "docs/pets.md"],
    ],
)
def test_sources_may_be_repeated_or_listed(run, tmp_path, arguments):
    (tmp_path / "answer.txt").write_text(GOOD, encoding="utf-8-sig")
    (report,) = run("check", *arguments, "--json").records
    assert report["sentences"][0]["evidence"][0]["document"] == "docs/pets.md"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([GOOD], 2, "--source"),
        (["--source", "docs"], 2, "give the response"),
        (["docs/other.txt", "--source", "docs"], 2, "--response-file"),
        (["A", "cat", "--source", "docs"], 2, "in quotes"),
        ([GOOD, "--source", "docs", "--threshold", "2"], 2, "--threshold"),
        ([GOOD, "--source", "gone"], 1, "gone"),
        (["--response-file", "gone.txt", "--source", "docs"], 1, "gone.txt"),
    ],
)
def test_a_mistake_gets_one_line_and_never_the_code_for_unsupported(
    run, arguments, status, message
):
    ran = run("check", *arguments)
    assert ran.status == status
    assert message in ran.error


def test_a_damaged_file_in_a_folder_is_reported_and_the_rest_are_read(run, tmp_path):
    (tmp_path / "docs/broken.pdf").write_bytes(b"%PDF-1.4 cut off")
    ran = run("check", GOOD, "--source", "docs")
    assert ran.status == 0
    assert "broken.pdf" in ran.err


def test_a_terminal_obeys_nothing_in_a_response(run):
    ran = run("check", "The \x1b[2J[bold]dog eats at 7 pm.", "--source", "docs")
    assert "\x1b" not in ran.out
    assert "[bold]" in ran.out


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def test_predict_checks_responses_among_other_rows(run, tmp_path):
    rows = [
        {"id": "a", "response": GOOD, "sources": ["Birds sing.", SOURCE], "question": "Who?"},
        {"id": "b", "response": BAD},
        {"id": "c", "premise": "A cat.", "hypothesis": "A dog.", "response": "", "sources": ""},
        {"id": "d", "response": BAD, "sources": SOURCE},
    ]
    ran = run("predict", write_rows(tmp_path / "rows.jsonl", rows))
    a, b, c, d = ran.records
    assert (a["id"], a["supported"], d["supported"]) == ("a", True, False)
    assert "row 2: the sources are missing" in b["error"]
    assert "probabilities" in c


def test_a_file_of_questions_that_also_has_responses_is_still_questions(
    cli, tiny_folders, tmp_path
):
    row = {"question": "Who?", "context": "Mara.", "response": "Mara.", "sources": "Mara."}
    ran = cli("predict", write_rows(tmp_path / "rows.jsonl", [row]), "--model", tiny_folders["qa"])
    assert "answer" in ran.records[0]


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("Supported", "TRUE", "0"),
        ("hallucinated", "no", "1.0"),
        ("label", "supported", "Unsupported"),
    ],
)
def test_evaluate_scores_a_table_of_responses(run, tmp_path, column, yes, no):
    rows = [(GOOD, yes), (GOOD, yes), (BAD, yes), (BAD, no), (BAD, "")]
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        cells = ([text, json.dumps([SOURCE]), gold] for text, gold in rows)
        csv.writer(file).writerows([["Response", "Sources", column], *cells])
    (report,) = run("evaluate", "rows.csv", "--json").records
    assert (report["rows"], report["accuracy"], report["skipped"]) == (4, 75, 1)
    assert report["balanced_accuracy"] == pytest.approx(50 * (2 / 3 + 1))
