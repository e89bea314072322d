import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.text.citations import citations_blanked, without_citations


@pytest.mark.parametrize(
    "cited",
    [
        "It had 300 adults [2].",
        "It had 300 adults[1][2].",
        "It had 300 adults [1, 3-5].",
        "It had 300 adults.[^1]",
        "It had 300 adults.¹",
        "It had 300 adults (Okoro et al., 2019).",
        "It had 300 adults (Lee and Park 2020a; Diaz, 2021, p. 4).",
        "It had 300 adults (Passage 2).",
        "It had 300 adults (see passages 1 and 3).",
        "It had 300 adults [doc_2].",
        "It had 300 adults (Source: the annual report).",
        "It had 300 adults [trial.pdf, page 3].",
        "It had 300 adults (https://example.org/trial?id=4).",
        "It had 300 adults. https://example.org/trial",
        "It had 300 adults [source](https://example.org/a).",
        "It had 300 adults [1](https://example.org/a).",
        "It had 300 adults ([the report](https://example.org/a)).",
        "It had 300 adults【4:0†trial】.",
    ],
)
def test_a_citation_goes(cited):
    assert without_citations(cited) == "It had 300 adults."


@pytest.mark.parametrize(
    "text",
    [
        "Give thirty (30) days' notice.",
        "The law changed (March 2020).",
        "The firm (founded 1998) grew.",
        "Refunds are slow (up to 90 days).",
        "Read argv[0] first.",
        "The plot is 60 m² in size.",
        "Apply at https://example.org/jobs by May.",
    ],
)
def test_what_is_no_citation_stays(text):
    assert without_citations(text) == text


@given(st.text("[]()12, .Aa", max_size=40))
def test_blanking_keeps_every_offset(text):
    blanked = citations_blanked(text)
    assert all(new in (old, "\xa0") for old, new in zip(text, blanked, strict=True))
