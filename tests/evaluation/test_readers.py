import json
from collections import Counter

import pytest

from factwise import FactwiseError
from factwise.evaluation.readers.examples import example_from_row, example_rows, labelled_examples
from factwise.training.glove import read_glove
from factwise.types import LABELS, Pair
from support import write_rows

PAIR = Pair('"Go," she said.', "She spoke.", label="entailment")


def read(path, content=None):
    if content is not None:
        path.write_text(content)
    skipped = Counter()
    return labelled_examples(path, skipped, print), skipped


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"premise": "\\"Go,\\" she said.", "hypothesis": "She spoke.", "label": 0}'),
        (
            "a.csv",
            '\ufeffLabel;Premise;Hypothesis\r\nENTAILMENT;"""Go,"" she said.";She spoke.\r\n;;\r\n',
        ),
        ("a.tsv", 'premise\thypothesis\tlabel\n"Go," she said.\tShe spoke.\t0.0\n'),
        ("a.txt", 'gold_label\tsentence1\tsentence2\nentailment\t"Go," she said.\tShe spoke.\n'),
    ],
)
def test_layouts_of_pairs(tmp_path, name, content):
    assert read(tmp_path / name, content)[0] == [PAIR]


def test_a_row_may_lack_closing_tabs_but_no_cell_that_other_rows_fill(tmp_path):
    start = "premise\thypothesis\tlabel\tnote\na\tb\tneutral\t\n"
    assert len(read(tmp_path / "a.tsv", f"{start}c\td\tneutral")[0]) == 2
    with pytest.raises(FactwiseError, match=r"row 3: .* is the line cut off"):
        read(tmp_path / "a.tsv", f"{start}c\td")


@pytest.mark.parametrize("rows", [1, 3])
def test_every_row_may_lack_its_closing_tabs(tmp_path, rows):
    header = "premise\thypothesis\tlabel\tnote\n"
    assert len(read(tmp_path / "a.tsv", header + "a\tb\tneutral\n" * rows)[0]) == rows
    with pytest.raises(FactwiseError, match=r"row 2: .* is the line cut off"):
        read(tmp_path / "a.tsv", f"{header}a\tb")


def test_rows_without_a_gold_label_are_counted(tmp_path):
    rows = [{"premise": "a", "hypothesis": "b", "label": label} for label in ("-", -1, None, 2)]
    pairs, skipped = read(write_rows(tmp_path / "a.jsonl", rows))
    assert ([pair.label for pair in pairs], skipped.total()) == (["contradiction"], 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"premise": "a", "hypothesis": "b", "label": "maybe"}', "unknown label 'maybe'"),
        ('{"premise": "a", "label": 0}', "the hypothesis is missing"),
        ('{"premise": " ", "hypothesis": "b"}', "the premise is empty"),
        ('{"premise": "a", "hypo', "not valid JSON"),
        ('{"premise": "a", "hypothesis": "b", "facts": [1]}', "the fact must be text"),
    ],
)
def test_a_bad_row_is_named(tmp_path, line, cause):
    with pytest.raises(FactwiseError, match=f"a.jsonl, row 3: {cause}"):
        read(tmp_path / "a.jsonl", f'{{"premise": "a", "hypothesis": "b", "label": 0}}\n\n{line}')


def test_squad_2_counts_the_unanswerable_and_reports_a_wrong_offset(tmp_path):
    answers = [[{"text": "bees", "answer_start": 11}], [], [{"text": "bees", "answer_start": 3}]]
    qas = [{"question": "What?", "answers": own, "is_impossible": not own} for own in answers]
    document = {"data": [{"paragraphs": [{"context": "Mara keeps bees.", "qas": qas}]}]}
    (right, wrong), skipped = read(tmp_path / "squad.json", json.dumps(document, indent=1))
    assert (right.span, wrong.span, skipped.total()) == ((11, 15), None, 1)
    assert "row 3: the answer 'bees' is not at offset 3" in wrong.span_fault


def test_every_real_layout_of_pairs(data):
    paths = sorted((data / "nli/formats").iterdir())
    assert paths
    for path in paths:
        pairs = [example_from_row(row, labelled=True) for row in example_rows(path)]
        labels = {pair.label for pair in pairs} - {None}
        assert pairs
        assert labels <= set(LABELS)
        assert labels or "test" in path.name


@pytest.mark.parametrize(
    "name",
    [
        "hf-squad-v2.json",
        "hf-squad.jsonl",
        "mrqa-SQuAD-dev.jsonl.gz",
        "squad-v1.1.json",
        "squad-v2.0.json",
    ],
)
def test_every_real_layout_of_questions(data, name):
    for question in read(data / "qa/formats" / name)[0]:
        assert any(answer in question.documents[0].text() for answer in question.answers)


def test_glove_keeps_the_first_letter_case_and_names_a_cut_line(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("The 1 2\nthe 3 4\ncat 5 6\n")
    words, vectors = read_glove(path, lambda *_: True)
    assert (words, vectors.tolist()) == (["the", "cat"], [[1, 2], [5, 6]])
    path.write_text("the 1 2\ncat 5")
    with pytest.raises(FactwiseError, match="row 2"):
        read_glove(path, lambda *_: True)
