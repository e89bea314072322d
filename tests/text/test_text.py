import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.text.terms import term_key, terms_in
from factwise.text.tokens import tokenize, words_of
from factwise.text.windows import sentences, windows


@given(st.text())
def test_tokens_are_in_order_and_lose_no_letter(text):
    tokens = tokenize(text)
    borders = [place for pair in zip(tokens.starts, tokens.ends, strict=True) for place in pair]
    assert borders == sorted(borders)
    kept = "".join(text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True))
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
    assert words_of(text) == tokens.words


@given(st.text("ab A.\n", max_size=80), st.integers(1, 9))
def test_windows_cover_every_token_once(text, size):
    tokens = tokenize(text)
    parts = list(windows(tokens, size))
    assert [index for part in parts for index in part] == list(range(len(tokens)))
    assert all(0 < len(part) <= size for part in parts)


def test_abbreviations_and_initials_end_no_sentence():
    tokens = tokenize('Dr. J. Ng paid 3.5 euros. "It was cheap." Then she left.')
    assert [tokens.words[part.start] for part in sentences(tokens)] == ["dr", '"', "then"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Geese", "goose"), ("X-rays", "x ray"), ("ZORBLES", "zorble"), ("blorpies", "blorpy")],
)
def test_inflections_and_letter_cases_share_a_key(one, other):
    assert term_key(one) == term_key(other)


def test_no_term_ends_in_a_stop_word():
    assert terms_in(words_of("Cups of tea")) == {"cup", "tea", "of tea", "cup of tea"}
