"""Files in each released format version. Add new ones beside them, and never make these again."""

import shutil
from pathlib import Path

import pytest

from factwise import Entailer, KnowledgeBase
from factwise.knowledge.base import hidden_texts

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("version", [1, 2])
def test_a_knowledge_base_of_each_version_opens_whole(tmp_path, version):
    with KnowledgeBase(shutil.copy(STORED / f"knowledge-{version}.db", tmp_path)) as kb:
        found = [kb.search(term) for term in ("goose", "Antibiotics", "morning visits")]
        assert [(fact.id, fact.text, fact.source) for (fact,) in found] == [
            (1, "Geese are kept in the barn.", "user"),
            (2, "Lumarin is a kind of antibiotic", "triples.tsv"),
            (3, "ward round means morning visit", "triples.tsv"),
        ]
        assert hidden_texts(kb) == ["hot is the opposite of cold"]
        assert kb.add("A wug is a bird.").id == 4


def test_a_model_of_version_1_predicts_as_it_did():
    entailer = Entailer.load(STORED / "model-1")
    verdict = entailer.predict("The cat sleeps.", "A goat runs.", facts=["A cat is a goat."])
    expected = [0.230462, 0.407466, 0.362072]
    assert list(verdict.probabilities.values()) == pytest.approx(expected, abs=1e-5)


def test_a_pretrained_model_of_version_1_predicts_as_it_did(monkeypatch):
    monkeypatch.chdir(STORED)  # Its config names the backbone by a relative path.
    entailer = Entailer.load("pretrained-1", exact=True)
    for facts, expected in [
        (["A cat is a goat."], [0.398782, 0.135501, 0.465716]),
        ([], [0.387105, 0.097320, 0.515575]),
    ]:
        verdict = entailer.predict("The cat sleeps.", "A goat runs.", facts=facts)
        assert list(verdict.probabilities.values()) == pytest.approx(expected, abs=1e-5)


def test_an_adapter_of_version_2_predicts_as_it_did(monkeypatch):
    monkeypatch.chdir(STORED)
    entailer = Entailer.load("evidence-2", exact=True)
    verdict = entailer.predict("The cat sleeps.", "A goat runs.", facts=["A cat is a goat."])
    expected = [0.175147, 0.264631, 0.560221]
    assert list(verdict.probabilities.values()) == pytest.approx(expected, abs=1e-5)
