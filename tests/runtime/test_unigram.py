import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from factwise.artifacts.checkpoint import Checkpoint
from factwise.artifacts.folder import find_model, read_config
from factwise.runtime.graphs import unigram
from factwise.runtime.subwords import split_by

WORDS = ["the", "Hermes's", "1,000.5", "[SEP]", "[UNK]", "[MASK]", "ﬁnal", "日本語", "🙂", "-" * 70]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    config, folder = read_config(find_model("nli")), tmp_path_factory.mktemp("pieces")
    path = Checkpoint(config.backbone, config.revision).file("tokenizer.json")
    about = json.loads(path.read_bytes())
    assert unigram.is_plain_unigram(about)
    unigram.save_pieces(about, folder)
    whole = Tokenizer.from_file(str(path))
    whole.no_padding()
    whole.encode_special_tokens = True
    return unigram.QuickUnigram(folder), whole


@given(st.lists(st.sampled_from([*WORDS, " ", "\n"]) | st.text(max_size=8)).map("".join))
@example("")
@example(" ".join(WORDS))
def test_a_tokenizer_of_a_texts_own_pieces_splits_it_as_the_whole_one_does(both, text):
    quick, whole = both
    quick._spent = 0
    assert quick(text) == split_by(whole, text)


def test_the_whole_one_takes_over_when_that_is_quicker(both):
    quick, whole = both
    text = " ".join(WORDS * 200)
    assert quick(text) == split_by(whole, text)
    assert "whole" in vars(quick._pieces)
