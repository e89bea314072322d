import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import support
from factwise import KnowledgeBase
from factwise.cli import run
from factwise.nn.storage import save_model
from factwise.pipelines.runs import PREDICTORS, parts_of, predictor_for
from factwise.retrieval.finder import FactFinder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def error(self):
        """The one line of a failure."""
        assert self.status != 0
        (line,) = self.err.splitlines()
        return line


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACTWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("FACTWISE_DATA")):
        pytest.skip("set FACTWISE_DATA to test on real data")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        capsys.readouterr()
        return Ran(run(list(map(str, arguments))), *capsys.readouterr())

    return call


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as base:
        yield base


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return cache(
        lambda family, task: support.write_backbone(tmp_path_factory.mktemp(family), family, task)
    )


@pytest.fixture(scope="session")
def tiny_folders(tmp_path_factory):
    folders = {task: tmp_path_factory.mktemp(task) for task in ("nli", "qa")}
    save_model(support.tiny_lite("esim"), folders["nli"])
    save_model(support.tiny_lite("spans"), folders["qa"])
    return folders


@pytest.fixture(scope="session")
def shipped():
    """A shipped model by name, loaded once. `nli` and `qa` download their backbones."""
    load = cache(lambda name, exact: PREDICTORS[name.partition("-")[0]].load(name, exact=exact))

    def predictor(name, *, kb=None, exact=False):
        model, own = parts_of(load(name, exact))
        return predictor_for(model, FactFinder(kb, own.background, own.background_facts))

    return predictor
