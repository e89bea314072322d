import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise import KnowledgeBase
from factwise.retrieval.finder import FactFinder
from factwise.text.tokens import tokenize

WORDS = st.sampled_from(["cat", "dog", "hat", "red", "the"])
TERMS = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)
TEXTS = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)
WORDING = {"IsA": "is a kind of", "Synonym": "means"}


def with_triples(path, triples):
    table = path.with_suffix(".tsv")
    table.write_text("\n".join(map("\t".join, [("subject", "relation", "object"), *triples])))
    base = KnowledgeBase(path)
    base.import_file(table)
    return base


def read(finder, first, second, given=()):
    return [fact.text for fact in finder.find(tokenize(first), tokenize(second), given).facts]


def brute_force(triples, first, second, top):
    def within(term, text):
        return f" {term} " in f" {text} "

    def rarity(triple):
        return sum(t[0] == triple[0] for t in triples) * sum(t[2] == triple[2] for t in triples)

    found = {}
    for subject, relation, object_ in sorted(triples, key=rarity):
        links = any(
            within(subject, a) and within(object_, b) for a, b in ((first, second), (second, first))
        )
        ends_well = not subject.endswith("the") and not object_.endswith("the")
        if links and ends_well and not within(subject, object_) and not within(object_, subject):
            sides = frozenset([subject, object_]) if relation == "Synonym" else (subject, object_)
            found.setdefault(sides, f"{subject} {WORDING[relation]} {object_}")
    return list(found.values())[:top]


@given(
    st.lists(
        st.tuples(TERMS, st.sampled_from(list(WORDING)), TERMS),
        unique=True,
        min_size=8,
        max_size=30,
    ),
    TEXTS,
    TEXTS,
    st.integers(1, 6),
)
def test_background_retrieval_agrees_with_brute_force(triples, first, second, top):
    with tempfile.TemporaryDirectory() as folder, with_triples(Path(folder, "kb"), triples) as base:
        found = read(FactFinder(None, base, top), first, second)
    assert found == brute_force(triples, first, second, top)


@pytest.fixture
def background(tmp_path):
    with with_triples(tmp_path / "background.db", [("sofa", "Synonym", "couch")]) as base:
        yield base


def test_a_fact_stored_once_is_found_both_ways(background):
    finder = FactFinder(None, background, 5)
    assert (
        read(finder, "Sofas", "a couch") == read(finder, "a couch", "Sofas") == ["sofa means couch"]
    )


def test_a_wrong_background_fact_can_be_hidden_and_shown(kb, background):
    finder = FactFinder(kb, background, 5)
    kb.hide("Sofa means  couch.")
    assert read(finder, "sofa", "couch") == []
    kb.hide("sofa means couch", undo=True)
    assert read(finder, "sofa", "couch") == ["sofa means couch"]


def test_a_users_fact_about_the_same_two_terms_overrules_the_background(kb, background):
    finder = FactFinder(kb, background, 5)
    assert read(finder, "sofa", "couch", ["Sofas are soft."]) == [
        "Sofas are soft.",
        "sofa means couch",
    ]
    kb.add("Couches are not sofas.")
    assert read(finder, "sofa", "couch") == ["Couches are not sofas."]


@pytest.mark.parametrize("texts", [("Two ZORBLES fell.", "It rained."), ("It rained.", "my hat")])
def test_a_sentence_is_found_by_any_of_its_terms_in_either_text(kb, texts):
    kb.add("A zorble is a hat.")
    assert read(FactFinder(kb), *texts) == ["A zorble is a hat."]


def test_common_words_alone_retrieve_nothing(kb):
    kb.add("A zorble is another name for a hat.")
    assert read(FactFinder(kb), "That is a name for it.", "It is another.") == []


NOUNS = [f"{first}{second}x" for first in "bdfg" for second in ("la", "lo", "ru", "ri")]
NOUN_SETS = st.sets(st.sampled_from(NOUNS), min_size=1, max_size=4)


def listed(words):
    return tokenize(" ".join(sorted(words)))


def with_sentences(folder, sentences):
    notes = Path(folder, "notes.txt")
    notes.write_text("".join(f"{' and '.join(sorted(words))}\n" for words in sentences))
    base = KnowledgeBase(Path(folder, "kb"))
    base.import_file(notes)
    return base


@given(st.lists(NOUN_SETS, min_size=20, max_size=40, unique_by=frozenset), NOUN_SETS, NOUN_SETS)
def test_background_sentences_are_those_with_a_word_of_each_text(sentences, first, second):
    linking = {
        n for n, own in enumerate(sentences) if own & first - second and own & second - first
    }
    with tempfile.TemporaryDirectory() as folder, with_sentences(folder, sentences) as base:
        background = FactFinder(None, base, 100).find(listed(first), listed(second)).background
    assert {fact.id - 1 for fact in background} == linking
