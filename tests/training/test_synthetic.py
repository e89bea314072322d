from itertools import product
from random import Random
from typing import get_args

import pytest

from factwise.knowledge.wording import RELATION_WORDS
from factwise.text.terms import term_key
from factwise.training.mixed_dataset import generator_for
from factwise.training.synthetic.logic import ROLES, label_of_swap
from factwise.training.synthetic.wordings import Relation, bare, composed, fill, wordings
from factwise.types import LABELS, Document, Pair, Question
from support import PAIRS, QUESTIONS


@pytest.fixture(scope="module")
def teachers():
    questions = [
        Question(q["question"], (Document(q["context"]),), answers=(q["answer"],))
        for q in QUESTIONS
    ]
    return {
        "nli": generator_for("nli", [Pair(**row) for row in PAIRS]),
        "qa": generator_for("qa", questions),
    }


def all_wordings(*, set_aside):
    return [line for own in get_args(Relation) for line in wordings(own, set_aside=set_aside)]


def test_a_fifth_of_several_hundred_wordings_is_never_trained_on():
    trained, aside = all_wordings(set_aside=False), all_wordings(set_aside=True)
    assert len(set(trained + aside)) == len(trained + aside) > 500
    assert 0.18 < len(aside) / len(trained + aside) <= 0.2


@pytest.mark.parametrize("relation", get_args(Relation))
def test_composed_wordings_are_whole_and_never_set_aside(relation):
    random = Random(0)
    made = {composed(relation, random) for _ in range(3_000)}
    assert len(made) > 500
    assert set(map(bare, made)).isdisjoint(map(bare, all_wordings(set_aside=True)))
    for wording in made:
        filled = fill(wording, {"a": "zorp", "b": "cat"}, str)
        assert all(filled.places.values()), wording
        assert not set(filled.text) & set("<>|@{}"), wording


def test_every_wording_of_the_importers_is_trained_on():
    written = {f"{{a}} {words} {{b}}" for words in RELATION_WORDS.values()} | {"{a}: {b}"}
    assert written <= set(all_wordings(set_aside=False))


@pytest.mark.parametrize(
    ("role", "downward"), list(product(ROLES, product([False, True], repeat=2)))
)
def test_labels_follow_from_sets(role, downward):
    first, second = {
        "same": ({1}, {1}),
        "narrower": ({1}, {1, 2}),
        "broader": ({1, 2}, {1}),
        "opposite": ({1}, {2}),
    }[role]
    truths = {
        (thing in second) != downward[1] for thing in (1, 2, 3) if (thing in first) != downward[0]
    }
    expected = (
        "neutral" if len(truths) == 2 else "entailment" if True in truths else "contradiction"
    )
    assert label_of_swap(role, downward) == expected


@pytest.mark.parametrize("task", ["nli", "qa"])
def test_examples_are_seeded_and_their_changes_point_at_their_terms(teachers, task):
    changes = 0
    for seed in range(300):
        synthetic = teachers[task].example(Random(seed))
        assert synthetic.as_example() == teachers[task].example(Random(seed)).as_example()
        if task == "nli":
            assert synthetic.label in LABELS
        else:
            assert synthetic.as_example().answers[0] in {row["answer"] for row in QUESTIONS}
        for change in synthetic.changes:
            fact, place = change.mention.statement.filled.text, change.mention.characters
            term = synthetic.texts[change.side][change.characters.start : change.characters.stop]
            assert term_key(term) == term_key(fact[place.start : place.stop])
            assert fact in synthetic.facts
            changes += 1
    assert changes > 200


def test_a_group_is_one_pair_with_four_facts(teachers):
    group = teachers["nli"].group(Random(0))
    assert len({synthetic.texts for synthetic in group}) == 1
    assert [synthetic.label for synthetic in group] == [
        "entailment",
        "entailment",
        "neutral",
        "contradiction",
    ]
