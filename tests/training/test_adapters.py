from pathlib import Path
from random import Random

import pytest
import torch

from factwise import Entailer, FactwiseError
from factwise.text.comparisons import comparisons
from factwise.training.int8_products import Int8Linear
from factwise.training.scenes import read_scenes
from factwise.training.synthetic.thresholds import limit_scene, threshold_scene
from factwise.types import Pair
from support import CLAIMS, write_rows

OWN_DATA = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize("precision", ["float32", "mixed"])
def test_an_adapter_learns_labels_that_only_the_facts_tell(cli, backbone, tmp_path, precision):
    pair = {"premise": "The cat sleeps.", "hypothesis": "The dog sleeps."}
    rows = [{**pair, "facts": [f"The dog {verb}."], "label": own} for own, verb in CLAIMS.items()]
    path, folder = write_rows(tmp_path / "rows.jsonl", rows), tmp_path / "model"
    ran = cli(
        *("train", "--train", path, "--dev", path, "-o", folder, "--precision", precision),
        *("--backbone", backbone("DebertaV2", "nli"), "--adapter", 4, "--epochs", 60),
        *("--learning-rate", 0.01, "--check-every", 60),
    )
    assert ran.status == 0
    assert [v.label for v in Entailer.load(folder, exact=True).predict_many(rows)] == list(CLAIMS)


def test_int8_products_are_near_those_in_float_both_ways():
    torch.manual_seed(0)
    linear, weights = torch.nn.Linear(48, 32), torch.randn(2, 5, 32)
    tokens = (torch.randn(2, 5, 48) * torch.logspace(-2, 2, 5)[:, None]).requires_grad_()
    outputs = [layer(tokens) for layer in (linear, Int8Linear(linear))]
    gradients = [torch.autograd.grad((own * weights).sum(), tokens)[0] for own in outputs]
    for exact, rounded in (outputs, gradients):
        assert ((exact - rounded).norm(dim=2) / exact.norm(dim=2)).max() < 0.03


def test_scenes_are_read_as_pairs(tmp_path):
    path = tmp_path / "scenes.txt"
    path.write_text("# rule\nP: p\nH: h\nE: a | b\nN: -\n\n# policy\nP: q\nP: r\nC: c\n")
    assert list(read_scenes(path)) == [
        ("rule", [Pair("p", "h", ("a", "b"), "entailment"), Pair("p", "h", (), "neutral")]),
        ("policy", [Pair("q r", "c", (), "contradiction")]),
    ]
    path.write_text("# rule\nH: h\n")
    with pytest.raises(FactwiseError, match=r"scenes\.txt.*2.*out of place"):
        list(read_scenes(path))


def test_no_scene_gives_the_same_input_two_labels():
    paths = [*OWN_DATA.glob("scenes/*.txt"), *OWN_DATA.glob("claims/*.txt")]
    scenes = [scene for path in paths for scene in read_scenes(path)]
    assert len(scenes) > 3_000
    for scene in scenes:
        inputs = {(pair.hypothesis, frozenset(pair.facts)) for pair in scene.pairs}
        assert len(inputs) == len(scene.pairs), scene


@pytest.mark.parametrize("scene", [threshold_scene, limit_scene])
def test_a_generated_label_turns_with_the_exact_comparison(scene):
    for seed in range(200):
        below, above, *_ = scene(Random(seed), "Orla")
        said = [comparisons(own.premise, own.hypothesis, own.facts)[-1] for own in (below, above)]
        assert {below.label, above.label} == {"entailment", "contradiction"}
        assert " more than " in said[0] or " after " in said[0], below
        assert " less than " in said[1] or " before " in said[1], above
