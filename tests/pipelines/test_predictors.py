from itertools import combinations, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise import Answerer, Entailer, FactwiseError
from factwise.evaluation.metrics import answer_scores
from factwise.retrieval.finder import FactFinder
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS
from factwise.text.tokens import has_token, tokenize
from support import reading, tiny_lite, tiny_pretrained

ANY_TEXT = (
    st.lists(
        st.text(st.characters(), max_size=8)
        | st.sampled_from(["\r\n", "\r", " İpek 🙂  ", "\ud800"]),
        max_size=20,
    )
    .map("".join)
    .filter(has_token)
)


@pytest.fixture(scope="module", params=["lite", "Bert", "Roberta"])
def answerer(request, backbone):
    kind = request.param
    model = tiny_lite("spans") if kind == "lite" else tiny_pretrained(backbone(kind, "qa"), "qa")
    return Answerer(model, FactFinder())


@pytest.fixture(scope="module")
def entailer():
    return Entailer(tiny_lite(), FactFinder())


ANY_FACT = ANY_TEXT.map(lambda text: text.encode(errors="replace").decode().replace("\0", " "))


@given(context=ANY_TEXT, fact=ANY_FACT)
def test_an_answer_is_the_text_at_its_offsets(answerer, context, fact):
    for answer in answerer.rank("Who?", {"a": context}, top=3, facts=[fact]):
        assert context[answer.start : answer.end] == answer.answer != ""
        assert 0 <= answer.score <= 1


def test_the_best_answers_are_distinct_and_no_more_than_fit(answerer):
    answers = answerer.rank("Who keeps bees?", {"a": "Mara keeps bees."}, top=10)
    assert 0 < len(answers) <= 4
    assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(answers, 2))
    assert [a.score for a in answers] == sorted((a.score for a in answers), reverse=True)


def test_decoding_is_exact():
    model, context = tiny_lite("spans"), " ".join(f"w{n}" for n in range(40))
    (logits,), tokens = model.infer([reading(context, "Who?")]), tokenize(context)
    spans = [(i, j) for i in range(40) for j in range(i, min(i + 16, 40))]
    first, last = max(spans, key=lambda span: logits[span[0], 0] + logits[span[1], 1])
    answer = Answerer(model, FactFinder()).predict("Who?", context)
    assert (answer.start, answer.end) == (tokens.starts[first], tokens.ends[last])


@pytest.mark.parametrize(
    ("question", "context", "cause"),
    [
        ("Who?", "", "context is empty"),
        ("Who?", "  ", "context is empty"),
        ("", "Mara.", "question is empty"),
    ],
)
def test_an_empty_text_is_a_clear_error(answerer, question, context, cause):
    with pytest.raises(FactwiseError, match=cause):
        answerer.predict(question, context)


def test_a_document_past_the_limit_is_refused(answerer):
    with pytest.raises(FactwiseError, match="limit is 20,000,000"):
        answerer.predict("Who?", "a" * (MAX_DOCUMENT_CHARACTERS + 1))


def test_nothing_in_gives_nothing_out(answerer, entailer):
    assert list(answerer.predict_many([])) == list(entailer.predict_many([])) == []
    assert answerer.rank("Who?", {}) == []


def test_many_rows_are_lazy_and_in_order(entailer):
    endless = (("cat " * (1 + n % 7), "A dog.") for n in count())
    verdicts = islice(entailer.predict_many(endless), 20)
    assert [verdict.evidence.end for verdict in verdicts] == [4 * (1 + n % 7) for n in range(20)]


def test_a_bad_row_is_named_by_number(entailer):
    with pytest.raises(FactwiseError, match="row 2: the hypothesis is missing"):
        list(entailer.predict_many([("a", "b"), {"premise": "a"}]))


def test_an_effect_is_the_probability_less_that_without_the_fact(entailer):
    facts = ["A cat is a dog.", "Dogs sleep in barns."]
    verdict = entailer.predict("A cat sleeps.", "A dog sleeps.", facts=facts, explain=True)
    for fact, other in zip(verdict.facts, facts[::-1], strict=True):
        without = entailer.predict("A cat sleeps.", "A dog sleeps.", facts=[other]).probabilities
        assert fact.effect == pytest.approx(
            verdict.probabilities[verdict.label] - without[verdict.label], abs=1e-6
        )
        assert (fact.id, fact.source) == (None, "user")


def test_an_open_entailer_sees_each_change(kb, tiny_folders):
    entailer = Entailer.load(tiny_folders["nli"], kb=kb.path)
    fact = kb.add("A zorble is a hat.")
    assert entailer.predict("A zorble.", "A cap.").facts == [fact]
    kb.remove(fact)
    assert entailer.predict("A zorble.", "A cap.").facts == []


def test_a_model_that_reads_no_facts_says_so():
    with pytest.raises(FactwiseError, match="reads no facts"):
        Entailer(tiny_lite(steps=()), FactFinder()).predict("a", "b", facts=["a is b"])


def test_the_two_official_scorers_differ_on_punctuation():
    assert answer_scores("The Jay-Z song", ["jay z"], "triviaqa") == (0, pytest.approx(0.8))
    assert answer_scores("The Jay-Z song", ["jay z", "JayZ song!"], "squad") == (1, 1)
