import json
import os
import shutil
import stat

import pytest

from factwise import FactwiseError
from factwise.artifacts.cache import open_cached
from factwise.files.places import cache_folder
from factwise.nn.storage import save_model
from factwise.pipelines.loading import load
from support import reading, tiny_pretrained


def write(folder):
    (folder / "number").write_text("12")


def read(folder):
    return int((folder / "number").read_text())


@pytest.mark.parametrize("damage", ["1", "xx", None])
def test_what_is_damaged_is_made_again(tmp_path, damage):
    open_cached(tmp_path / "own", write, read)
    file = tmp_path / "own/number"
    file.write_text(damage) if damage else file.unlink()
    assert open_cached(tmp_path / "own", write, read) == 12
    assert [path.name for path in tmp_path.iterdir()] == ["own"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (PermissionError(13, "Permission denied"), "FACTWISE_CACHE"),
        (RuntimeError("bad_alloc"), "bad_alloc"),
    ],
)
def test_another_error_is_not_taken_for_damage(tmp_path, error, cause):
    def fail(_):
        raise error

    open_cached(tmp_path / "own", write, read)
    with pytest.raises(FactwiseError, match=cause):
        open_cached(tmp_path / "own", pytest.fail, fail)
    assert read(tmp_path / "own") == 12


def test_other_users_can_read_the_cache(backbone, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTWISE_CACHE", str(tmp_path / "cache"))
    save_model(tiny_pretrained(backbone("Bert", "nli"), "nli"), tmp_path / "model")
    mask = os.umask(0o022)
    try:
        load(tmp_path / "model", device="cpu").predict([reading("A cat.", "No.", user=["A cat."])])
    finally:
        os.umask(mask)
    paths = list(cache_folder().rglob("*"))
    assert paths
    assert all(path.stat().st_mode & stat.S_IROTH for path in paths)


def test_a_local_backbone_whose_config_changed_gets_a_new_graph(backbone, tmp_path):
    folder = shutil.copytree(backbone("Bert", "nli"), tmp_path / "backbone")
    save_model(tiny_pretrained(folder, "nli"), tmp_path / "model")
    inputs = [reading("The cat sleeps.", "The dog runs.")]
    (before,) = load(tmp_path / "model", device="cpu").predict(inputs)
    config = json.loads((folder / "config.json").read_text())
    config["id2label"] = {"0": "entailment", "1": "contradiction", "2": "neutral"}
    (folder / "config.json").write_text(json.dumps(config))
    (after,) = load(tmp_path / "model", device="cpu").predict(inputs)
    assert after == pytest.approx(before[::-1], abs=1e-5)
