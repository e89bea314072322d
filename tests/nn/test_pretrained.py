import os
import subprocess
from dataclasses import replace

import pytest
import torch
import transformers

from factwise import Entailer, FactwiseError
from factwise.nn.storage import save_model
from factwise.pipelines.predictor import pipeline_of
from factwise.retrieval.finder import FactFinder
from factwise.runtime.refinement.decisions import Decision
from factwise.runtime.refinement.edits import slots_of
from factwise.text.tokens import tokenize
from factwise.types import LABELS, Pair
from support import FACTWISE, reading, tiny_pretrained, write_backbone

FAMILIES = ["Bert", "Roberta", "DebertaV2"]
PREMISE, CLAIM = "The cat sleeps in the barn at night. " * 4 + "The duck dreams.", "The dog runs."


def bare(folder, kind, *texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(*texts, return_tensors="pt", return_token_type_ids=True)
    return getattr(transformers, f"AutoModelFor{kind}").from_pretrained(folder)(**inputs), inputs


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("facts", [[], ["A wug is a zorble."]])
def test_without_a_fact_about_the_texts_the_output_is_the_backbones(backbone, family, facts):
    folder = backbone(family, "nli")
    shares = bare(folder, "SequenceClassification", PREMISE, CLAIM)[0].logits[0].softmax(0).tolist()
    verdict = Entailer(tiny_pretrained(folder, "nli"), FactFinder()).predict(
        PREMISE, CLAIM, facts=facts
    )
    expected = dict(zip(["contradiction", "entailment", "neutral"], shares, strict=True))
    assert verdict.probabilities == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_word_starts_and_ends_as_its_outer_subwords_do(backbone, family):
    folder, passage = backbone(family, "qa"), tokenize("The zorble sleeps.")
    output, inputs = bare(folder, "QuestionAnswering", "Where?", passage.text)
    firsts = [inputs.char_to_token(start, sequence_index=1) for start in passage.starts]
    lasts = [inputs.char_to_token(end - 1, sequence_index=1) for end in passage.ends]
    expected = torch.stack([output.start_logits[0, firsts], output.end_logits[0, lasts]], dim=1)
    (logits,) = tiny_pretrained(folder, "qa").infer([reading(passage.text, "Where?")])
    torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)


def test_only_the_words_that_a_fact_names_change(backbone):
    model = tiny_pretrained(backbone("Bert", "nli"), "nli")
    seen, whole = [], model.backbone.whole
    model.backbone = replace(
        model.backbone, whole=lambda *inputs: seen.append(inputs[0]) or whole(*inputs)
    )
    for facts in ([], ["Cats are never dogs."]):
        model.infer([reading("The cat sleeps.", "The dog runs.", user=facts)])
    # [CLS] The cat sleeps . [SEP] The dog runs . [SEP]
    assert (seen[0] != seen[1]).any(dim=2)[0].nonzero().flatten().tolist() == [2, 7]


def test_of_two_terms_the_longer_takes_on_the_others_embeddings(backbone):
    model = tiny_pretrained(backbone("Bert", "nli"), "nli")
    (example,) = model.examples([reading("xqz", "cat", user=["xqz means cat"])])
    coined, known = example.matches
    slots = slots_of(example, [Decision(coined, 0, range(2, 3)), Decision(known, 0, range(1))])
    cat = example.pieces[1].ids
    assert [(slot.side, slot.sources) for slot in slots] == [(0, cat)] * 3 + [(1, cat)]


def test_a_renamed_passage_gives_the_logits_of_the_original(backbone):
    model = tiny_pretrained(backbone("Bert", "qa"), "qa")
    model.network.editor.change.weight.data.zero_()
    told = reading("The xqz sleeps.", "Where?", user=["xqz means cat"])
    renamed, other = model.examples([told, reading("The dog runs in the barn.", "Where?")])
    decision = Decision(renamed.matches[0], 0, range(2, 3))
    logits = model.edited_logits([renamed, other], [[decision], []])[0, :4]
    torch.testing.assert_close(logits, model.infer([reading("The cat sleeps.", "Where?")])[0])


def test_markers_in_a_text_stay_text(backbone):
    subwords = tiny_pretrained(backbone("Bert", "nli"), "nli").backbone.subwords
    assert subwords.tokenizer.token_to_id("[SEP]") not in subwords.of(tokenize("a [SEP] b")).ids


def test_what_is_too_long_for_the_backbone_is_read_in_parts_or_refused(backbone):
    entailer = Entailer(tiny_pretrained(backbone("Roberta", "nli"), "nli"), FactFinder())
    premise = "qz " * 150
    pair = Pair(premise, "The cat runs.", ("cat " + "xq " * 300,))
    (window,) = pipeline_of(entailer).windows_of(pair)
    assert 0 < len(window.first) < 150 / 2
    assert entailer.predict(pair.premise, pair.hypothesis, facts=pair.facts).label in LABELS
    with pytest.raises(FactwiseError, match="no room"):
        entailer.predict("The cat runs.", premise)


def test_a_backbone_with_other_labels_is_refused(tmp_path):
    with pytest.raises(FactwiseError, match="its labels are happy, sad"):
        tiny_pretrained(write_backbone(tmp_path, "Bert", "nli", ["happy", "sad"]), "nli")


def test_a_backbone_that_changed_is_refused(tmp_path):
    save_model(
        tiny_pretrained(write_backbone(tmp_path / "b", "Bert", "nli"), "nli"), tmp_path / "m"
    )
    write_backbone(tmp_path / "b", "Roberta", "nli")
    with pytest.raises(FactwiseError, match="has changed since training"):
        Entailer.load(tmp_path / "m", exact=True)


def test_with_no_network_the_error_names_the_lite_model(tmp_path):
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "FACTWISE_CACHE"], str(tmp_path))
    environment = {**os.environ, **empty, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [*FACTWISE, "entail", "a", "b"], env=environment, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "--model nli-lite" in line
