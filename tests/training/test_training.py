import json
import socket
import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest
import torch
from safetensors.torch import load_file

from factwise import Answerer, Entailer, FactwiseError
from factwise.evaluation.readers.examples import example_from_row
from factwise.files.rows import Row
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize
from factwise.training import batches, loop
from factwise.training.config import TrainingConfig
from factwise.training.dataset import Instance
from factwise.training.loop import Listener
from factwise.training.mixed_dataset import generator_for
from factwise.training.refiner_dataset import RefinerDataset
from factwise.training.run import train
from support import PAIRS, QUESTIONS, tiny_pretrained, write_rows

ROWS = {"nli": PAIRS, "qa": QUESTIONS}
SMALL = ["--width", "16", "--background", "none", "--batch-size", "10", "--learning-rate", "0.01"]


@pytest.fixture
def files(tmp_path):
    return {task: write_rows(tmp_path / f"{task}.jsonl", rows) for task, rows in ROWS.items()}


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_20_pairs_train_on_characters_alone(cli, tmp_path):
    path = write_rows(tmp_path / "pairs.jsonl", PAIRS[:20])
    assert cli("train", "--train", path, "-o", tmp_path / "m", "--epochs", 25, *SMALL).status == 0
    assert cli("evaluate", path, "--model", tmp_path / "m", "--json").records[0]["accuracy"] == 100


def test_questions_train_from_a_config_file_with_reduced_vectors(cli, files, tmp_path):
    (tmp_path / "glove.txt").write_text("cat 1 2 3\ndog 3 1 2\nbarn 0 5 1\n")
    config = tmp_path / "train.toml"
    config.write_text(
        f"train = '{files['qa']}'\nvectors = '{tmp_path}/glove.txt'\npca = 2\nepochs = 1"
    )
    assert cli("train", config, "-o", tmp_path / "m", "--epochs", 25, *SMALL).status == 0
    answer = Answerer.load(tmp_path / "m").predict(
        "Where does the cat sleep?", "The cat sleeps in the barn at night."
    )
    assert answer.answer == "barn"
    assert json.loads((tmp_path / "m/config.json").read_text())["network"]["vector_size"] == 2


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
def test_a_stopped_run_resumes_to_the_same_weights(files, tmp_path, monkeypatch, optimizer):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)

    def config(name):
        own = {"width": 32, "background": "none", "batch_size": 20, "epochs": 2}
        return TrainingConfig(
            train=files["nli"], output=tmp_path / name, optimizer=optimizer, **own
        )

    def stop(step, _):
        if step == 4:
            raise KeyboardInterrupt

    train(config("whole"), Listener())
    with pytest.raises(KeyboardInterrupt):
        train(config("resumed"), Listener(advance=stop))
    said = []
    train(config("resumed"), Listener(said.append))
    assert "resuming at step 3 of 6" in said
    torch.testing.assert_close(
        weights(tmp_path / "resumed"), weights(tmp_path / "whole"), atol=0, rtol=0
    )


def test_the_best_checkpoint_is_kept(cli, files, tmp_path):
    # The dev labels are wrong, so the score falls as the model learns.
    shifted = [{**row, "label": other["label"]} for row, other in pairwise(PAIRS)]
    dev = write_rows(tmp_path / "dev.jsonl", shifted)
    cli(
        "train",
        "--train",
        files["nli"],
        "--dev",
        dev,
        "-o",
        tmp_path / "m",
        "--epochs",
        6,
        "--check-every",
        1,
        *SMALL,
    )
    checks = [
        check["dev"] for check in json.loads((tmp_path / "m/training.json").read_text())["checks"]
    ]
    accuracy = cli("evaluate", dev, "--model", tmp_path / "m", "--json").records[0]["accuracy"]
    assert checks[-1] < max(checks) == pytest.approx(accuracy, abs=0.01)


def test_one_long_premise_does_not_pad_its_batch():
    def instance(words):
        return Instance([ModelInput(tokenize("word " * words), tokenize("A claim."))])

    parts = batches.parts_of_batch([instance(20)] * 64 + [instance(9_000)] + [instance(20)] * 63)
    assert list(map(len, parts)) == [3, 125]


@pytest.mark.parametrize("task", ROWS)
def test_a_batch_in_parts_trains_as_it_does_whole(files, tmp_path, monkeypatch, task):
    own = {"width": 16, "background": "none", "dropout": 0, "epochs": 1, "learning_rate": 1e-4}
    train(TrainingConfig(train=files[task], output=tmp_path / "whole", **own), Listener())
    monkeypatch.setattr(batches, "MOST_PADDED_TOKENS", 50)
    train(TrainingConfig(train=files[task], output=tmp_path / "parts", **own), Listener())
    torch.testing.assert_close(weights(tmp_path / "parts"), weights(tmp_path / "whole"))


def test_a_premise_past_the_limit_is_counted(cli, tmp_path):
    path = write_rows(tmp_path / "p.jsonl", [*PAIRS[:3], {**PAIRS[3], "premise": "word " * 10_001}])
    ran = cli("train", "--train", path, "-o", tmp_path / "m", "--epochs", 1, *SMALL)
    assert "3 rows to train on" in ran.err
    assert "1 skipped (a premise of over 50,000 characters)" in ran.err


def test_a_wrong_offset_is_reported_and_not_trained_on(cli, tmp_path):
    path = write_rows(tmp_path / "q.jsonl", [*QUESTIONS[:3], {**QUESTIONS[3], "answer_start": 1}])
    ran = cli("train", "--train", path, "-o", tmp_path / "m", "--epochs", 1, *SMALL)
    assert "row 4: the answer 'field' is not at offset 1" in ran.err
    assert "3 rows to train on" in ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--width", "0"], "width"),
        (["--pca", "2"], "give vectors too"),
        (["--device", "abacus"], "abacus"),
        (["--init", "qa-lite"], "is a model for question"),
    ],
)
def test_a_bad_setting_is_one_line(cli, files, tmp_path, flags, cause):
    assert cause in cli("train", "--train", files["nli"], "-o", tmp_path / "m", *flags).error


@pytest.mark.parametrize("domain", ["wikipedia", "web"])
def test_native_triviaqa_trains_and_evaluates(cli, data, tmp_path, domain):
    folder, model = data / "qa/formats/triviaqa-rc/qa", tmp_path / "m"
    dev = folder / f"{domain}-dev.json"
    assert (
        cli(
            "train", "--train", folder / f"{domain}-train.json", "-o", model, "--epochs", 1, *SMALL
        ).status
        == 0
    )
    (direct,) = cli("evaluate", dev, "--model", model, "--json").records
    cli("predict", dev, "--model", model, "--format", "triviaqa", "-o", tmp_path / "p.json")
    (filed,) = cli("evaluate", dev, "--predictions", tmp_path / "p.json", "--json").records
    assert (filed["f1"], filed["rows"], filed["unanswered"]) == (direct["f1"], direct["rows"], 0)
    assert direct["rows"] > 0


@pytest.mark.parametrize("task", ["nli", "qa"])
def test_a_lite_model_goes_on_with_teaching(cli, files, tiny_folders, tmp_path, task):
    flags = ["--init", tiny_folders[task], "--teaching", 0.5, "--epochs", 1, "--dev", files[task]]
    assert cli("train", "--train", files[task], "-o", tmp_path / "m", *flags).status == 0
    before, after = weights(tiny_folders[task]), weights(tmp_path / "m")
    assert 0 < (before["refiner.gate.weight"] - after["refiner.gate.weight"]).abs().max() < 0.01


@pytest.mark.parametrize("family", ["Bert", "Roberta", "DebertaV2"])
@pytest.mark.parametrize("task", ["nli", "qa"])
def test_a_refiner_fits_any_backbone(cli, files, backbone, tmp_path, family, task):
    flags = ["--backbone", backbone(family, task), "--backbone-share", 1, "--epochs", 1, *SMALL]
    assert cli("train", "--train", files[task], "-o", tmp_path / "m", *flags).status == 0
    assert weights(tmp_path / "m")["editor.change.weight"].any()
    predictor = {"nli": Entailer, "qa": Answerer}[task].load(tmp_path / "m", exact=True)
    assert predictor.predict("The wug sleeps.", "The cat sleeps.", facts=["wug means cat"]).facts


def test_every_parameter_of_a_refiner_gets_a_gradient_and_the_backbone_none(backbone):
    model = tiny_pretrained(backbone("DebertaV2", "nli"), "nli")
    pairs = [example_from_row(Row("", 1, row), labelled=True) for row in PAIRS]
    dataset = RefinerDataset(generator_for("nli", pairs), 16, model, 1)
    dataset.loss(model, [dataset.instance(n, Random(n)) for n in range(16)]).backward()
    assert [name for name, own in model.network.named_parameters() if not own.grad.any()] == []
    assert all(own.grad is None for own in model.backbone.whole.parameters())


def test_teaching_needs_a_model_that_reads_facts(files, tmp_path):
    config = TrainingConfig(train=files["nli"], output=tmp_path / "m", setup="plain", teaching=0.5)
    with pytest.raises(FactwiseError, match="teaching needs"):
        train(config, Listener())


def in_two_processes(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = ["--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = [sys.executable, "-m", "torch.distributed.run", *launch, "-m", "factwise"]
    return subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, text=True, timeout=200
    )


def test_two_processes_take_the_same_steps_as_one(cli, files, tmp_path):
    # An odd batch, so that the shares differ.
    flags = ["train", "--train", files["nli"], "--dev", files["nli"], *SMALL, "--device", "cpu"]
    flags += ["--batch-size", 7, "--epochs", 0.3, "--dropout", 0]
    cli(*flags, "-o", tmp_path / "one")
    done = in_two_processes(*flags, "-o", tmp_path / "two")
    assert done.stdout.count("wrote") == 1, done.stderr
    torch.testing.assert_close(
        weights(tmp_path / "two"), weights(tmp_path / "one"), atol=1e-3, rtol=0
    )
    one, two = (
        json.loads((tmp_path / name / "training.json").read_text()) for name in ("one", "two")
    )
    assert one["checks"] == two["checks"]


def test_split_prediction_matches_unsplit(cli, tiny_folders, tmp_path):
    rows = [{**PAIRS[n % 60], "id": n, **({"premise": ""} if n == 7 else {})} for n in range(1_101)]
    flags = [
        "predict",
        write_rows(tmp_path / "rows.jsonl", rows),
        "--model",
        tiny_folders["nli"],
        "--device",
        "cpu",
    ]
    done = in_two_processes(*flags)
    split = list(map(json.loads, done.stdout.splitlines()))
    assert done.returncode != 0
    for own, whole in zip(split, cli(*flags).records, strict=True):
        assert own.pop("probabilities", 0) == pytest.approx(whole.pop("probabilities", 0), abs=1e-5)
        assert own == whole
