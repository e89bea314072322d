"""Eqs. 1 to 5 against slow loops written from the paper."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from factwise.nn import Refiner, Texts
from factwise.nn.bilstm import BiLSTM
from factwise.nn.embedder import Embedder

WIDTH, WORDS = 4, 6


def lstm_by_hand(lstm, inputs):
    state = cell = torch.zeros(lstm.hidden_size)
    states = []
    for vector in inputs:
        sums = lstm.weight_ih_l0 @ vector + lstm.bias_ih_l0 + lstm.weight_hh_l0 @ state
        enter, forget, new, leave = (sums + lstm.bias_hh_l0).chunk(4)
        cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
        state = leave.sigmoid() * cell.tanh()
        states.append(state)
    return states


def gated(gate, old, new):
    keep = torch.sigmoid(gate.weight @ torch.cat([old, new]) + gate.bias)
    return keep * old + (1 - keep) * new


def refined_by_hand(refiner, table, lemmas, steps):
    table = list(table)
    for step, texts in enumerate(steps):
        read = []
        for text in texts:
            inputs = [torch.cat([table[word], torch.eye(len(steps))[step]]) for word in text]
            ahead = lstm_by_hand(refiner.reader.forwards, inputs)
            back = lstm_by_hand(refiner.reader.backwards, inputs[::-1])[::-1]
            for word, *states in zip(text, ahead, back, strict=True):
                read.append((lemmas[word], refiner.projection(torch.cat(states)).relu()))  # Eq. 2
        for word in range(len(table)):
            own = [state for lemma, state in read if lemma == lemmas[word]]
            if own or refiner.update_unread:
                pooled = torch.stack(own).amax(dim=0) if own else torch.zeros(WIDTH)  # Eq. 3
                table[word] = gated(refiner.gate, table[word], pooled)  # Eqs. 4 and 5
    return torch.stack(table)


def as_texts(texts):
    if not texts:
        return Texts(torch.zeros(0, 0, dtype=torch.long), torch.zeros(0, dtype=torch.long))
    padded = pad_sequence(list(map(torch.tensor, texts)), batch_first=True)
    return Texts(padded, torch.tensor(list(map(len, texts))))


numbers = st.integers(0, WORDS - 1)


@given(
    steps=st.lists(
        st.lists(st.lists(numbers, min_size=1, max_size=5), max_size=3), min_size=1, max_size=4
    ),
    lemmas=st.lists(numbers, min_size=WORDS, max_size=WORDS),
    update_unread=st.booleans(),
)
def test_refiner_is_eqs_2_to_5(steps, lemmas, update_unread):
    torch.manual_seed(0)
    refiner = Refiner(WIDTH, len(steps), update_unread=update_unread)
    nn.init.normal_(refiner.projection.weight)
    table = torch.randn(WORDS, WIDTH)
    refined = refiner(table, torch.tensor(lemmas), list(map(as_texts, steps)))
    torch.testing.assert_close(refined, refined_by_hand(refiner, table, lemmas, steps))


@pytest.mark.parametrize("word", [[7], [7, 8], [1, 2, 3, 4, 5, 6, 7]])
def test_embedder_is_eq_1(word):
    torch.manual_seed(0)
    embedder, vector = Embedder(3, WIDTH), torch.randn(3)
    padded = [0, 0, *word, 0, 0]
    windows = [embedder.characters.weight[padded[i : i + 5]].flatten() for i in range(len(word))]
    spelling = torch.stack(list(map(embedder.filters, windows))).amax(dim=0).relu()
    expected = gated(embedder.gate, embedder.projection(vector).relu(), spelling)
    characters = torch.tensor([word + [0] * (20 - len(word))])
    torch.testing.assert_close(embedder(vector[None], characters)[0], expected)


def test_start_values_are_the_authors():
    refiner = Refiner(WIDTH, 2)
    assert refiner.gate.bias.tolist() == [1] * WIDTH
    assert torch.equal(refiner.projection.weight, torch.cat([torch.eye(WIDTH)] * 2, dim=1))


def test_bands_of_unlike_lengths_give_what_each_text_gives_alone():
    torch.manual_seed(0)
    reader, lengths = BiLSTM(3, WIDTH), [2, 300, 1, 40, 3, 290]
    tokens = torch.randn(sum(lengths), 3)
    alone = [reader(text, torch.tensor([len(text)])) for text in tokens.split(lengths)]
    torch.testing.assert_close(reader(tokens, torch.tensor(lengths)), torch.cat(alone))
