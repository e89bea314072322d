"""The lite networks in ONNX Runtime, against torch."""

import json

import numpy as np
import pytest

from factwise import FactwiseError
from factwise.nn.storage import save_model
from factwise.pipelines.loading import load
from factwise.runtime.lite.model import LiteGraphModel
from support import ALL_STEPS, PAIRS, reading, tiny_lite

INPUTS = [
    reading("I", "I"),
    reading("The cat sleeps in the Barn.", "Cats sleep.", ["cat is not dog"], ["Cats are dogs."]),
    reading("The cat " + "and the goat " * 40, "Zürich?", user=[f"cat {n} is" for n in range(30)]),
    *(reading(row["premise"], row["hypothesis"], user=["A cat is a duck."]) for row in PAIRS * 3),
]


def assert_same(found, expected):
    for own, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(own, other[: len(own)], atol=2e-4)
        assert np.isneginf(other[len(own) :]).all()


@pytest.mark.parametrize(
    ("kind", "steps", "settings"),
    [
        ("esim", 4, {"update_unread": False}),
        ("esim", 4, {}),
        ("esim", 0, {}),
        ("spans", 4, {"update_unread": False, "case_feature": True}),
        ("spans", 0, {"layers": 2, "lemma_feature": True, "case_feature": True}),
    ],
)
def test_the_graph_gives_the_logits_of_torch(tmp_path, monkeypatch, kind, steps, settings):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    expected = tiny_lite(kind, ALL_STEPS[:steps], **settings)
    save_model(expected, tmp_path)
    model = load(tmp_path, device="cpu")
    assert isinstance(model, LiteGraphModel)
    for inputs in (INPUTS, INPUTS[:1], []):
        assert_same(model.predict(inputs), expected.predict(inputs))


@pytest.mark.parametrize("name", ["nli-lite", "qa-lite"])
def test_so_do_the_shipped_models(name):
    fast, exact = (load(name, device="cpu", exact=exact) for exact in (False, True))
    assert_same(fast.predict(INPUTS[:20]), exact.predict(INPUTS[:20]))


@pytest.mark.parametrize("change", [{"width": 6}, {"case_feature": True}, {"steps": ["first"]}])
def test_weights_that_do_not_match_the_config_are_refused(tmp_path, change):
    save_model(tiny_lite(), tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    config["network"] |= change
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(FactwiseError, match=r"model\.safetensors: missing, damaged"):
        load(tmp_path, device="cpu")
