import json
from collections import Counter
from dataclasses import replace

import pytest

from experiments import plan, report
from experiments.run import carry_out
from factwise import KnowledgeBase
from factwise.training.config import read_training_config
from factwise.training.loop import Listener
from factwise.training.run import train
from support import ANIMALS, PAIRS, QUESTIONS, write_rows

CELLS = [run for run in plan.runs("paper") if run.seed == 0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):

    own = tmp_path_factory.mktemp("experiments")
    write_rows(own / "pairs.jsonl", PAIRS[:4])
    write_rows(own / "questions.jsonl", QUESTIONS[:2])
    lines = [
        " ".join([word, *(str(n * row % 7) for n in range(300))])
        for row, word in enumerate(ANIMALS)
    ]
    (own / "glove.txt").write_text("\n".join(lines))
    with KnowledgeBase(own / "wordnet-conceptnet.db") as kb:
        kb.add("A garden is a place for a cat to dream.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACTWISE_DATA", str(own))
        patch.setenv("FACTWISE_WORK", str(own))
        patch.setenv("FACTWISE_GLOVE", str(own / "glove.txt"))
        yield own


def test_there_is_a_run_for_every_cell_and_seed():
    counts = Counter(run.table for run in plan.runs("paper"))
    assert counts == {"table1": 5 * 3 * 3, "table2": 6 * 2 * 3, "table3": 3 * 6 * 2 * 3}


@pytest.mark.parametrize("run", CELLS, ids=lambda run: run.name)
def test_every_full_size_config_takes_a_step(folder, run):
    rows = folder / ("questions.jsonl" if run.table == "table1" else "pairs.jsonl")
    config, steps = run.config(train=rows, epochs=1, output=folder / "model"), []
    train(config, Listener(advance=lambda step, _: steps.append(step)))
    assert (config.width, steps) == (300, [1])


def test_a_run_writes_its_result(folder, monkeypatch):
    monkeypatch.setattr(plan, "FOLDER", folder)
    run = CELLS[-1]
    rows = "$FACTWISE_DATA/pairs.jsonl"
    run = replace(run, settings={**run.settings, "train": rows, "width": 8}, measure=[rows])
    carry_out(run)
    result = json.loads(run.result.read_text())
    assert (result["train_rows"], result["settings"]["seed"]) == (4, 0)
    assert result["measured"]["pairs.jsonl"]["rows"] == 4


def test_every_recipe_loads(folder):
    recipes = list(plan.FOLDER.with_name("recipes").glob("*.toml"))
    assert recipes
    for path in recipes:
        assert read_training_config(path, {"output": "model"}).train


def test_the_docs_show_what_the_result_files_hold(tmp_path):
    generated = report.PAGE.read_text().partition(report.MARKER)[2]
    assert generated.strip() == report.report("small", tmp_path).strip()
