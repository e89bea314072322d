import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from factwise.pipelines.reranker import NAME, REVISION, default_reranker
from factwise.retrieval.index import index_of

QUERY = "how much does it cost to rent a boat"
TEXTS = ["The boat club meets on Mondays.", "A canoe can be hired for $14 an hour.", "Tea is hot."]


def test_scores_are_near_those_of_the_float_model():
    tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
    model = AutoModelForSequenceClassification.from_pretrained(NAME, revision=REVISION)
    with torch.no_grad():
        logits = model(**tokenizer([QUERY] * 3, TEXTS, padding=True, return_tensors="pt")).logits
    assert default_reranker().scores(QUERY, TEXTS) == pytest.approx(logits[:, 0].tolist(), abs=0.5)


def test_the_passage_that_answers_overtakes_the_one_that_shares_a_word():
    found = index_of(TEXTS).search(QUERY)
    assert found[0].text == TEXTS[0]
    assert default_reranker().rerank(QUERY, found)[0].text == TEXTS[1]


def test_texts_longer_than_the_input_and_empty_ones_are_scored():
    assert len(default_reranker().scores("boat " * 600, ["canoe " * 600, ""])) == 2
