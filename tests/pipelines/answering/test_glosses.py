import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.pipelines.answering.glosses import glossed, glosses_for
from factwise.text.tokens import tokenize

WORDS = st.lists(st.sampled_from(["Zorvex", "a", "drug", "is", "Ann's", ",", "🙂"]), min_size=1)


def as_read(passage, question, facts):
    texts = tokenize(passage), tokenize(question)
    return list(map(glossed, texts, glosses_for(*texts, facts)))


@pytest.mark.parametrize(
    ("facts", "passage", "question"),
    [
        (["Bertha is a vehicle."], "Bertha (a vehicle) broke in Leeds.", "Which vehicle broke?"),
        (["Broke: failed in Leeds"], "Bertha broke in Leeds.", "Which vehicle broke?"),
        (
            ["Vehicle: a van in Leeds"],
            "Bertha broke in Leeds.",
            "Which vehicle (a van in Leeds) broke?",
        ),
        (
            ["Bertha is a forklift.", "A forklift is a vehicle."],
            "Bertha (a forklift; a vehicle) broke in Leeds.",
            "Which vehicle broke?",
        ),
        (
            ["Bertha's driver owns a vehicle."],
            "Bertha (Bertha's driver owns a vehicle) broke in Leeds.",
            "Which vehicle broke?",
        ),
        (["A tram is a vehicle.", "Cats purr."], "Bertha broke in Leeds.", "Which vehicle broke?"),
    ],
)
def test_a_fact_is_written_after_its_term_if_it_ties_the_texts(facts, passage, question):
    read = as_read("Bertha broke in Leeds.", "Which vehicle broke?", facts)
    assert [own.tokens.text for own in read] == [passage, question]


@given(WORDS, WORDS, st.lists(WORDS, max_size=3))
def test_glosses_leave_every_word_at_a_known_place(passage, question, facts):
    passage, question, *facts = map(" ".join, [passage, question, *facts])
    for text, (tokens, places, _) in zip(
        (passage, question), as_read(passage, question, facts), strict=True
    ):
        spelled = [
            tokens.text[a:b].lower() for a, b in zip(tokens.starts, tokens.ends, strict=True)
        ]
        assert [spelled[place] for place in places] == tokenize(text).words
