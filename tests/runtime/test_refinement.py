"""The refiner and its backbone without torch, against torch."""

import numpy as np
import pytest
import torch

from factwise.files.places import cache_folder
from factwise.nn.fact_reader import FactBatch
from factwise.nn.storage import save_model
from factwise.pipelines.loading import load
from factwise.runtime.graphs.backbone import BuiltBackbone
from factwise.runtime.refinement.decisions import pointer_logits
from factwise.runtime.refinement.features import reader_input
from support import reading, tiny_pretrained

INPUTS = [
    reading("The cat sleeps in the barn.", "The dog runs.", user=["A cat is a dog.", "Barns run."]),
    reading("The duck runs.", "Where?"),
    reading("The xqz dreams at night.", "The goat dreams.", user=["xqz means goat"]),
]


def both(folder, task, tmp_path):
    exact = tiny_pretrained(folder, task)
    save_model(exact, tmp_path)
    return load(tmp_path, device="cpu"), exact


@pytest.mark.parametrize("task", ["nli", "qa"])
@pytest.mark.parametrize("family", ["Bert", "Roberta", "DebertaV2", "Electra"])
def test_int8_is_near_float_and_the_same_in_any_batch(backbone, tmp_path, family, task):
    fast, exact = both(backbone(family, task), task, tmp_path)
    assert isinstance(fast._backbone, BuiltBackbone) == (family != "Electra")
    fast.fact_states = exact.fact_states  # A random reader's choices are close calls.
    together = fast.predict(INPUTS)
    for own, found, expected in zip(INPUTS, together, exact.predict(INPUTS), strict=True):
        assert 0 < np.abs(found - expected[: len(found)]).max() < 0.25
        np.testing.assert_allclose(found, fast.predict([own])[0], atol=1e-3)
    joined = [exact.backbone.subwords.join(ids) for ids in ([5, 6, 7], [8])]
    states = (own.middle_states(joined) for own in (fast._backbone, exact.backbone))
    np.testing.assert_allclose(*map(np.concatenate, states), atol=0.15)


def test_the_reader_and_the_editor_compute_what_torch_does(backbone, tmp_path):
    fast, exact = both(backbone("Bert", "nli"), "nli", tmp_path)
    arrays = reader_input(exact.examples(INPUTS[::2]))
    for found, expected in zip(fast._readout(arrays), exact._readout(arrays), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-3)

    seen, whole = [], exact.backbone.whole
    whole.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][0].numpy()))
    fast.fact_states = exact.fact_states
    fast._backbone.whole = lambda embeddings, _: seen.extend(embeddings) or [np.zeros(3)]
    for model in (fast, exact):
        model.predict(INPUTS[2:])
    np.testing.assert_allclose(*seen, atol=1e-3)


def test_prediction_points_as_training_does(backbone):
    model = tiny_pretrained(backbone("Bert", "nli"), "nli")
    (example,), reader = model.examples(INPUTS[:1]), model.network.reader
    batch = FactBatch.of(reader_input([example]), model.backbone.table)
    _, expected = reader.point(batch, reader(batch), torch.arange(len(example.matches)))
    fact_of = np.repeat([0, 1], [6, 3])
    for index, match in enumerate(example.matches):
        found = pointer_logits(reader.readout(batch), index, match.place, fact_of)
        np.testing.assert_allclose(found, expected[index].detach(), atol=1e-5)


@pytest.mark.parametrize("family", ["DebertaV2", "Electra"])
def test_a_damaged_graph_is_made_again(backbone, tmp_path, monkeypatch, family):
    monkeypatch.setenv("FACTWISE_CACHE", str(tmp_path / "cache"))
    fast, _ = both(backbone(family, "nli"), "nli", tmp_path / "model")
    expected = fast.predict(INPUTS)
    for graph in cache_folder().rglob("*.onnx"):
        graph.write_bytes(bytes(graph.stat().st_size))
    np.testing.assert_array_equal(load(tmp_path / "model", device="cpu").predict(INPUTS), expected)


def test_the_shipped_reader_finds_other_names_with_half_a_backbone():
    model, texts = load("nli-xsmall", device="cpu"), ("The zorble wug barked.", "A dog barked.")
    facts = ["Zorble wug is another name for dog.", "A zorble wug is the opposite of a dog.", "X."]
    same, opposite, idle = model.aliases([reading(*texts, user=[fact]) for fact in facts])
    assert same[0][:4] == (0, range(1, 3), "dog", facts[0])
    assert same[0].confidence > 0.5
    assert opposite == idle == []
    assert "_upper" not in vars(model._backbone)
