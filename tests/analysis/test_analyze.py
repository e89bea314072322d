import pytest

from factwise.analysis.ablations import analyse
from factwise.analysis.intervals import interval_of_mean
from factwise.types import Pair
from support import PAIRS, QUESTIONS, write_rows


def test_a_model_that_obeys_facts_loses_exactly_the_rows_that_need_them(shipped):
    premise = "A man is wearing a zorble."
    pairs = [
        Pair(premise, "A man is wearing a hat.", ("zorble means hat",), "entailment"),
        Pair(premise, "A man is wearing a coat.", ("zorble is a kind of coat",), "entailment"),
        *[Pair(premise, premise, (), "entailment")] * 2,
    ]
    result = analyse(shipped("nli"), pairs)
    trials = {"withheld": result["withheld"], "swapped": result["swapped"], **result["relations"]}
    assert {
        name: (t["affected"], t["change"], t["change_on_affected"]) for name, t in trials.items()
    } == {
        "withheld": (2, -50, -100),
        "swapped": (1, -25, -100),
        "Synonym": (1, -25, -100),
        "IsA": (1, -25, -100),
    }
    (flip,) = result["flips"]
    assert (flip["swapped_facts"], flip["swapped_prediction"]) == (
        ["zorble is the opposite of hat"],
        "contradiction",
    )


@pytest.mark.parametrize(("task", "rows"), [("nli", PAIRS), ("qa", QUESTIONS)])
def test_the_command_gives_a_table_json_and_a_plot(cli, kb, tiny_folders, tmp_path, task, rows):
    (tmp_path / "t.csv").write_text("subject,relation,object\ncat,costs $5 or $6,sleep\n")
    kb.import_file(tmp_path / "t.csv")
    path = write_rows(tmp_path / "rows.jsonl", rows)
    flags = ["analyze", path, "--model", tiny_folders[task], "--background", kb.path]
    assert "without costs $5 or $6" in cli(*flags, "--plot", tmp_path / "plot.png").out
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert cli(*flags, "--json").records[0]["withheld"]["affected"] == len(rows) / 5


def test_an_interval_is_near_the_normal_approximation():
    assert interval_of_mean([0, 100] * 5_000) == pytest.approx([49.02, 50.98], abs=0.1)
