"""What holds of an answer whatever the weights are."""

from itertools import combinations

import pytest

from factwise import Answerer, FactwiseError, read_documents
from factwise.retrieval.finder import FactFinder
from support import tiny_lite, tiny_pretrained

PAGE = """# HEADING

## SUBHEADING

Hire a **bike** at the [shop](http://shop.example). It opens early.

| COLUMN | TITLE |
|---|---|
| cargo | dear |
| city | cheap |

Bring:

- shoes
- water
"""


@pytest.fixture(scope="module", params=["lite", "Roberta"])
def answerer(request, backbone):
    kind = request.param
    model = tiny_lite("spans") if kind == "lite" else tiny_pretrained(backbone(kind, "qa"), "qa")
    return Answerer(model, FactFinder())


def test_answers_quote_the_document_and_never_its_headings_or_a_fact(answerer):
    answers = answerer.rank("Which vehicle?", PAGE, top=50, facts=["A bike is a vehicle."])
    assert {"cargo", "dear", "cheap"} <= {answer.answer for answer in answers}
    for answer in answers:
        assert PAGE[answer.start : answer.end] == answer.answer
        assert not any(word in answer.answer for word in ("HEADING", "COLUMN", "TITLE", "|"))
        assert PAGE.startswith(answer.sentence, answer.sentence_start)
        assert answer.sentence_start <= answer.start
        assert answer.end <= answer.sentence_start + len(answer.sentence)
        assert answer.line == 1 + PAGE.count("\n", 0, answer.start)
    assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(answers, 2))


def test_every_kind_of_sources_gives_the_same_answer(answerer, tmp_path):
    (tmp_path / "a.md").write_text(PAGE)
    kinds = {None: PAGE, "0": [PAGE], "a": {"a": PAGE}, "a.md": read_documents(tmp_path)}
    answers = [answerer.rank("Where?", sources)[0] for sources in kinds.values()]
    assert [answer.document for answer in answers] == list(kinds)
    assert len({(answer.start, answer.end) for answer in answers}) == 1


def test_a_page_is_counted(answerer):
    answers = answerer.rank("Who?", "Mara sings.\fOlek dances.", top=9)
    assert {(answer.start < 11, answer.page) for answer in answers} == {(True, 1), (False, 2)}


def test_a_key_too_long_for_the_model_is_read_in_parts(answerer):
    text = f"The key is {'qZ7' * 400}."
    answer = answerer.predict("What is the key?", text)
    assert text[answer.start : answer.end] == answer.answer


@pytest.mark.parametrize(
    ("sources", "cause"), [(" ", "are empty"), ({"a": ""}, "are empty"), (7, "must be a text")]
)
def test_sources_without_text_are_a_clear_error(answerer, sources, cause):
    with pytest.raises(FactwiseError, match=cause):
        answerer.rank("Who?", sources)
