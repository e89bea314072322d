import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.text.sentences import sentences, split_paragraph

PIECES = [
    "Dr.",
    "no.",
    "It",
    "ends",
    "3.5",
    "(",
    ")",
    '"',
    "?",
    ".",
    " ",
    " ",
    "\n",
    "\n\n",
    "é",
    "😀",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@pytest.mark.parametrize(
    "expected",
    [
        ["There is no sign that Rep. Okafor or Sgt. Lind took it.", "Both deny it."],
        ["The reply was no.", "Deposits are kept."],
        ["It weighs approx. 5 kg, e.g. in the U.S. model.", "See Fig. 2."],
        ["It opens at 9 a.m.", "It shuts at 5 p.m. on Friday."],
        ['She said "Stop."', "He left.[2]", "It cost $4.99."],
        ["It shuts in May.", "Ask HR.", "Bring your ID."],
        ["Is it open?", "No."],
    ],
)
def test_running_text_is_split_as_a_reader_would(expected):
    text = " ".join(expected)
    assert [text[span.start : span.end] for span in sentences(text)] == expected


def test_headings_and_items_stand_alone_and_their_markers_are_no_sentences():
    text = "## Banned\n- Knives\n- Flares\n\nSteps\n1. Untie it.\n2. Push off\nfrom the bank."
    assert [text[span.start : span.end] for span in sentences(text)] == [
        "Banned",
        "Knives",
        "Flares",
        "Steps",
        "Untie it.",
        "Push off\nfrom the bank.",
    ]


@given(TEXTS)
def test_a_paragraphs_sentences_hold_all_of_it_in_order(text):
    pieces = [text[span.start : span.end] for span in split_paragraph(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(TEXTS)
def test_sentences_do_not_overlap_and_keep_every_capital(text):
    spans = sentences(text)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    kept = "".join(text[span.start : span.end] for span in spans)
    assert re.findall("[A-Z]", kept) == re.findall("[A-Z]", text)
