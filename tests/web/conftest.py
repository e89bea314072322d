import pytest
from fastapi.testclient import TestClient

from factwise import Answerer, Entailer
from factwise.web.app import make_app
from factwise.web.guard import Access
from serving import HOME


@pytest.fixture
def predictors(tiny_folders, kb):
    return {
        "nli": Entailer.load(tiny_folders["nli"], kb=kb.path),
        "qa": Answerer.load(tiny_folders["qa"], kb=kb.path),
    }


@pytest.fixture
def client(predictors, kb):
    with TestClient(make_app(predictors, kb, Access()), HOME) as own:
        yield own
