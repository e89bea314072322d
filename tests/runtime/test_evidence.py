import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from factwise import Entailer, FactwiseError
from factwise.artifacts.config import EvidenceConfig
from factwise.nn.adapted import AdaptedModel
from factwise.nn.pretrained.hub import load_backbone
from factwise.nn.storage import save_model
from factwise.retrieval.finder import FactFinder
from factwise.runtime.evidence_model import EvidenceModel
from factwise.runtime.graphs import open_transformer
from factwise.runtime.refinement.aliases import Alias
from support import reading

PREMISE, CLAIM, FACT = "The cat sleeps in the barn.", "The dog runs.", "The cat dreams"


def evidence_config(folder, **fields):
    revision = load_backbone(str(folder), None, "nli", torch.device("cpu")).revision
    fields = {"background": "none", "background_facts": 0, "rank": 0, **fields}
    return EvidenceConfig(backbone=str(folder), revision=revision, **fields)


def saved_adapter(backbone_folder, folder, **fields):
    config = evidence_config(backbone_folder, rank=4, **fields)
    model = AdaptedModel(config, load_backbone(config.backbone, None, "nli", torch.device("cpu")))
    torch.manual_seed(0)
    for name, weight in model.network.named_parameters():
        if name.endswith("up"):
            torch.nn.init.normal_(weight, std=0.4)
    save_model(model, folder)
    return model


class Recorder:
    """A transformer that keeps the texts that it is given, and answers as it is told."""

    def __init__(self, folder, logits):
        self.subwords = open_transformer(
            str(folder), evidence_config(folder).revision, "nli"
        ).subwords
        self.logits, self.texts = logits, []

    def __call__(self, inputs):
        self.texts += [self.subwords.tokenizer.decode(own.ids).strip() for own in inputs]
        return [np.array(self.logits, np.float32) for _ in inputs]


def probabilities(entailer, **options):
    return list(entailer.predict(PREMISE, CLAIM, **options).probabilities.values())


def test_facts_follow_the_premise_and_the_temperature_divides_the_logits(backbone, tmp_path):
    folder = backbone("DebertaV2", "nli")
    config = evidence_config(folder, temperature=2)
    save_model(
        AdaptedModel(config, load_backbone(str(folder), None, "nli", torch.device("cpu"))), tmp_path
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    logits = stock(**tokenizer(f"{PREMISE} {FACT}.", CLAIM, return_tensors="pt")).logits[0]
    found = probabilities(Entailer.load(tmp_path, exact=True), facts=[FACT])
    assert found == pytest.approx((logits[[1, 2, 0]] / 2).softmax(0).tolist(), abs=1e-5)


@pytest.mark.parametrize("family", ["Bert", "DebertaV2"])
def test_a_saved_adapter_acts_alike_in_int8_and_in_float(backbone, tmp_path, family):
    trained = probabilities(
        Entailer(saved_adapter(backbone(family, "nli"), tmp_path), FactFinder())
    )
    assert probabilities(Entailer.load(tmp_path, exact=True)) == pytest.approx(trained, abs=2e-3)
    assert probabilities(Entailer.load(tmp_path)) == pytest.approx(trained, abs=0.05)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "rank": 0}))
    assert probabilities(Entailer.load(tmp_path)) != pytest.approx(trained, abs=0.05)


@pytest.mark.parametrize("exact", [False, True])
def test_a_cut_off_adapter_is_named(backbone, tmp_path, exact):
    saved_adapter(backbone("Bert", "nli"), tmp_path)
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(FactwiseError, match=r"model\.safetensors.*damaged"):
        probabilities(Entailer.load(tmp_path, exact=exact))


def test_facts_that_do_not_fit_are_counted_and_the_relevant_one_is_read(backbone):
    folder = backbone("Roberta", "nli")
    transformer = Recorder(folder, [0, 1, 0])
    entailer = Entailer(EvidenceModel(evidence_config(folder), lambda: transformer), FactFinder())
    facts = [f"The goat{number} dreams in the garden." for number in range(30)] + [f"{FACT}."]
    verdict = entailer.predict(PREMISE, CLAIM, facts=facts)
    assert verdict.facts_left_out == len(facts) - len(verdict.facts) > 0
    assert verdict.facts[-1].text == facts[-1]
    assert all(fact.text in transformer.texts[0] for fact in verdict.facts)


@pytest.mark.parametrize(
    ("first_logits", "facts", "label"),
    [([9, 0, 0], [], "entailment"), ([0.5, 0, 0], [], "neutral"), ([9, 0, 0], [FACT], "neutral")],
)
def test_the_first_stage_decides_only_what_it_is_sure_of(backbone, first_logits, facts, label):
    folder = backbone("Roberta", "nli")
    first = EvidenceModel(evidence_config(folder), lambda: Recorder(folder, first_logits))
    config = evidence_config(folder, first_sure=0.9)
    model = EvidenceModel(config, lambda: Recorder(folder, [0, 1, 0]), lambda: first)
    verdict = Entailer(model, FactFinder()).predict(PREMISE, CLAIM, facts=facts, explain=True)
    assert verdict.label == label
    assert [fact.effect for fact in verdict.facts] == [0] * len(facts)


class Reader:
    def __init__(self, *aliases):
        self.aliases = lambda inputs: [list(aliases) for _ in inputs]


@pytest.mark.parametrize(
    ("logits", "word", "confidence", "second_reading"),
    [
        ([1, 0, 0], "zorp", 0.99, True),
        ([9, 0, 0], "zorp", 0.99, False),
        ([1, 0, 0], "zorp", 0.5, False),
        ([1, 0, 0], "duck", 0.99, False),
    ],
)
def test_in_doubt_an_unknown_name_gives_way_to_its_meaning(
    backbone, logits, word, confidence, second_reading
):
    folder, fact = backbone("Roberta", "nli"), f"{word} is cat."
    transformer = Recorder(folder, logits)
    reader = Reader(Alias(0, range(1, 2), "cat", fact, confidence))
    model = EvidenceModel(evidence_config(folder), lambda: transformer, refiner=lambda: reader)
    model_input = reading(f"The {word} sleeps.", CLAIM, user=[fact])
    model.predict([model_input])
    assert [text.startswith("The cat sleeps.") for text in transformer.texts[1:]] == (
        [True] if second_reading else []
    )
    assert model.updated_words(model_input, fact) == ({word} if second_reading else set())


@pytest.mark.parametrize(("logits", "readings"), [([1, 0, 0], [False]), ([0, 1, 0], [False, True])])
def test_a_remote_fact_is_read_only_if_the_others_settle_nothing(backbone, logits, readings):
    folder, remote = backbone("Roberta", "nli"), "The goat runs."
    transformer = Recorder(folder, logits)
    model_input = replace(reading(PREMISE, CLAIM, user=[FACT, remote]), remote=frozenset([remote]))
    EvidenceModel(evidence_config(folder), lambda: transformer).predict([model_input])
    assert [remote in text for text in transformer.texts] == readings


@pytest.mark.parametrize(
    ("claim", "fact", "confidence", "label"),
    [
        ("A dog sleeps in the barn.", "Cats are dogs.", 0.99, "entailment"),
        ("A dog sleeps in the barn.", "Cats are dogs.", 0.3, "neutral"),
        ("A dog sleeps in the barn.", "Cats are goats.", 0.99, "neutral"),
        ("A dog sleeps in the field.", "Cats are dogs.", 0.99, "neutral"),
    ],
)
def test_the_refiner_judges_a_swap_that_a_fact_is_about(backbone, claim, fact, confidence, label):
    folder, reader = backbone("Roberta", "nli"), Reader()
    reader.link_confidences = lambda inputs: [confidence] * len(inputs)
    reader.predict = lambda inputs: [np.array([3, 0, 0], np.float32)] * len(inputs)
    transformer = Recorder(folder, [0, 3, 0])
    model = EvidenceModel(evidence_config(folder), lambda: transformer, refiner=lambda: reader)
    assert Entailer(model, FactFinder()).predict(PREMISE, claim, facts=[fact]).label == label
