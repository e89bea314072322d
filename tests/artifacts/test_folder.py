"""What must hold for every kind of model."""

import json
import subprocess

import pytest
import torch

from factwise import Entailer, FactwiseError
from factwise.nn.storage import save_model
from factwise.pipelines.backend import load_model
from support import ALL_STEPS, FACTWISE, reading, tiny_lite, tiny_pretrained

LITE = [(kind, steps) for kind in ("esim", "bilstm", "spans") for steps in (0, 2, 4)]
PRETRAINED = [
    (family, task) for family in ("Bert", "Roberta", "DebertaV2") for task in ("nli", "qa")
]
READINGS = [
    reading("I go", "I do"),
    reading("The cat sleeps in the barn.", "A dog sleeps.", ["cat is not dog"], ["Cats are dogs."]),
    reading(
        "The cat " + "and the goat " * 5,
        "The cats run.",
        user=[f"cat {n} is a goat" for n in range(30)],
    ),
]


@pytest.fixture(params=LITE + PRETRAINED, ids=str)
def model(request, backbone):
    kind, detail = request.param
    if request.param in LITE:
        return tiny_lite(kind, ALL_STEPS[:detail], lemma_feature=kind == "spans" and not detail)
    return tiny_pretrained(backbone(kind, detail), detail)


def test_a_batch_equals_its_rows_alone(model):
    for own, together in zip(READINGS, model.infer(READINGS), strict=True):
        (alone,) = model.infer([own])
        torch.testing.assert_close(together[: len(alone)], alone, atol=1e-4, rtol=1e-4)


def test_save_and_load_change_nothing(model, tmp_path):
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model", torch.device("cpu"))
    assert torch.equal(loaded.logits(READINGS), model.logits(READINGS))


def test_facts_reach_the_output_of_a_model_that_reads_them(model):
    told, bare = model.infer(
        [READINGS[1], reading(READINGS[1].first.text, READINGS[1].second.text)]
    )
    assert torch.allclose(told, bare, atol=1e-5) != model.reads_user_facts


@pytest.mark.parametrize(("kind", "steps"), LITE)
@pytest.mark.parametrize("inputs", [READINGS, READINGS[:1]], ids=["facts", "no facts"])
def test_every_parameter_gets_a_finite_gradient(kind, steps, inputs):
    model = tiny_lite(kind, ALL_STEPS[:steps])
    model.logits(inputs).log_softmax(dim=1)[:, 0].sum().backward()
    for name, parameter in model.network.named_parameters():
        assert parameter.grad.isfinite().all(), name
        assert parameter.grad.any() or len(inputs) == 1, name


def test_a_new_process_gives_the_same_probabilities(tiny_folders):
    command = [*FACTWISE, "entail", "A cat.", "A dog.", "--json", "--model", tiny_folders["nli"]]
    verdict = Entailer.load(tiny_folders["nli"]).predict("A cat.", "A dog.")
    assert json.loads(subprocess.check_output(command))["probabilities"] == verdict.probabilities


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "vectors.safetensors"])
def test_a_folder_cut_short_says_so(tmp_path, name):
    save_model(tiny_lite(), tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-30])
    with pytest.raises(FactwiseError, match=f"{name}.*cut (short|off)"):
        Entailer.load(tmp_path)


def test_a_newer_folder_says_so(tmp_path):
    (tmp_path / "config.json").write_text('{"format_version": 99}')
    with pytest.raises(FactwiseError, match="newer format version 99"):
        Entailer.load(tmp_path)


def test_saving_never_replaces_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    with pytest.raises(FactwiseError, match="holds other files"):
        save_model(tiny_lite(), tmp_path)
    assert (tmp_path / "thesis.txt").read_text() == "precious"
