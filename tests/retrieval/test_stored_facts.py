"""Which of the user's facts are read."""

import json
from random import Random

import pytest

from factwise import KnowledgeBase
from factwise.retrieval import candidates
from factwise.retrieval.finder import MAX_STORED_FACTS_READ, FactFinder
from factwise.text.tokens import tokenize

GLOSSARY = [
    "PM: product manager",
    "SAD: seasonal depression",
    "Slack: our chat tool",
    "Concur is where we file expenses.",
    "PTO: paid leave",
    "Tockle: the timesheet app",
    "US: United States",
    "IT: information technology",
    "WHO: World Health Organization",
    "CAN stands for controller area network.",
    "Quarnwick is not the payroll system.",
]
EVERYDAY = """order parcel kg freight office team week report customer invoice driver manager road
service morning budget ticket meeting room floor ship send check pay open close"""


def store(kb, texts):
    path = kb.path.with_suffix(".jsonl")
    path.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
    kb.import_file(path)


def found(kb, first, second, given=()):
    return FactFinder(kb).find(tokenize(first), tokenize(second), given)


def read(kb, first, second, given=()):
    return [fact.text for fact in found(kb, first, second, given).user]


def coined(random):
    return "".join(random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4)) + "x"


def crowd(count):
    random, words = Random(0), EVERYDAY.split()
    return [
        f"{coined(random).title()} is a {' '.join(random.sample(words, 2))}." for _ in range(count)
    ]


@pytest.fixture(scope="module")
def glossary(tmp_path_factory):
    with KnowledgeBase(tmp_path_factory.mktemp("glossary") / "kb.db") as kb:
        store(kb, GLOSSARY)
        yield kb


@pytest.mark.parametrize(
    "texts",
    [
        ("The shop opens at 9 am.", "The shop opens at 9 pm."),
        ("It opens at 9:30 PM.", "It opens at 9PM."),
        ("The patient is sad.", "The patient has seasonal depression."),
        ("Cut the rope some slack.", "The rope is loose."),
        ("Both judges concur.", "The judges agree."),
        ("Tell us who can fix it.", "Who can fix it?"),
        ("TELL US WHO CAN FIX IT", "Somebody fixed it."),
        ("That is a name for it.", "It means another kind."),
    ],
    ids=str,
)
def test_a_term_is_not_found_for_the_everyday_word(glossary, texts):
    assert read(glossary, *texts) == []


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Ask the PM.", "PM"),
        ("Two PMs left.", "PM"),
        ("She has SAD.", "SAD"),
        ("Post it on Slack.", "Slack"),
        ("Slack went down.", "Slack"),
        ("which chat is slack", "Slack"),
        ("how much pto do i get", "PTO"),
        ("where is tockle", "Tockle"),
        ("She moved to the US.", "US"),
        ("She moved to the U.S. today.", "US"),
        ("Ask IT.", "IT"),
        ("The WHO said so.", "WHO"),
        ("The CAN failed.", "CAN"),
        ("On Friday Quarn-\nwick went offline.", "Quarnwick"),
        ("On Friday Quarn\xad\r\n  wick went offline.", "Quarnwick"),
    ],
)
def test_a_term_is_found_in_its_own_sense(glossary, text, term):
    expected = [fact for fact in GLOSSARY if fact.startswith(term)]
    assert read(glossary, text, "Nothing happened.") == expected
    assert [fact.text for fact in FactFinder(glossary).about(tokenize(text))] == expected


def test_a_question_finds_the_name_for_its_words(glossary):
    facts = FactFinder(glossary).about(tokenize("who runs the timesheet app"))
    assert [fact.text for fact in facts] == ["Tockle: the timesheet app"]


def test_the_text_puts_one_sense_first(kb):
    store(kb, ["PT: physical therapist", "PT: patient in the ward", "PT: Pacific Time"])
    assert read(kb, "The PT fell in the ward.", "A patient fell.")[0] == "PT: patient in the ward"


@pytest.mark.parametrize(("text", "place"), [("-5", 0), ("5", 1), ("<5", 2), ("1000", 3)])
def test_a_number_is_found_with_its_sign_and_without_its_commas(kb, text, place):
    store(kb, facts := ["-5 means frost", "5 means mild", "< 5 means rare", "1,000 means full"])
    assert read(kb, f"The log says {text} today.", "Nothing happened.") == [facts[place]]
    assert [fact.text for fact in kb.search(text)] == [facts[place]]


def test_a_derived_word_finds_its_relative(kb):
    kb.add("Graduation takes four terms.")
    assert read(kb, "Thea studied.", "Thea can graduate.") == ["Graduation takes four terms."]


def test_a_rule_in_ordinary_words_comes_first_in_a_crowd(kb):
    store(kb, ["Orders over 50 kg go by freight.", *crowd(3_000)])
    facts = read(kb, "The order weighs 80 kg.", "The order goes by freight.")
    assert facts[0] == "Orders over 50 kg go by freight."


@pytest.mark.parametrize("neighbours", [0, 300])
@pytest.mark.parametrize("claim", ["She took a sedative.", "She fell asleep."])
def test_a_chain_of_three_is_read_whole(kb, claim, neighbours):
    chain = [
        "Calmex is a brand of dovaxin.",
        "Dovaxin is a lorpamide.",
        "Lorpamides are sedatives.",
    ]
    random = Random(1)
    # Where the claim meets no fact, nothing tells the first of the chain from its neighbours.
    count = neighbours if "sedative" in claim else min(neighbours, 2)
    store(kb, [*chain, *crowd(500), *(f"Calmex sells in {coined(random)}." for _ in range(count))])
    assert set(chain) <= set(read(kb, "She took Calmex.", claim))


def test_near_duplicates_leave_room_and_are_counted(kb):
    repeats = [f"The zorble crashed on Monday in room {number}." for number in range(60)]
    store(kb, ["A zorble is a server.", *repeats])
    facts = found(kb, "The zorble crashed on Monday.", "A machine crashed on Monday.")
    assert "A zorble is a server." in [fact.text for fact in facts.user]
    assert len(facts.user) <= 5
    assert len(facts.user) + facts.left_out == 61


def test_a_terms_many_facts_do_not_hide_the_one_that_links_the_texts(kb):
    random = Random(2)
    store(kb, ["A zorble is a hat.", *(f"Zorbles come from {coined(random)}." for _ in range(200))])
    facts = found(kb, "She wore a zorble.", "She wore a hat.")
    assert facts.user[0].text == "A zorble is a hat."
    assert len(facts.user) <= MAX_STORED_FACTS_READ
    assert len(facts.user) + facts.left_out == 201


def test_an_old_link_to_a_common_word_is_found_past_the_bound(kb, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_HOLDERS", 60)
    random = Random(3)
    others = [f"{term} {coined(random)}" for term in ("zorble", "hat") for _ in range(100)]
    store(kb, ["A zorble is a hat.", *others])
    assert read(kb, "zorble", "hat")[0] == "A zorble is a hat."


def test_a_fact_is_found_from_a_long_passage(kb):
    store(kb, ["Hermes is the billing service.", *crowd(1_000)])
    random = Random(4)
    filler = [f"The {' '.join(random.sample(EVERYDAY.split(), 4))} was late." for _ in range(40)]
    passage = " ".join([*filler[:20], "Hermes crashed twice.", *filler[20:]])
    assert read(kb, passage, "The billing service crashed.")[0] == "Hermes is the billing service."


def test_one_fact_stored_or_given_twice_is_read_once(kb):
    store(kb, ["A zorble is a hat.", "A zorble is a hat"])
    assert len(read(kb, "zorble", "hat")) == 1
    assert read(kb, "zorble", "hat", ["a zorble is a hat", "A zorble is a hat"]) == [
        "a zorble is a hat"
    ]


def test_a_hidden_fact_is_neither_read_nor_counted_nor_followed(kb):
    store(kb, ["A zorble is a blick.", "Blicks are wugs."])
    kb.hide("A zorble is a blick.")
    facts = found(kb, "A zorble fell.", "It rained.")
    assert (facts.user, facts.left_out) == ([], 0)
    kb.add("A zorble is a blick.")
    assert read(kb, "A zorble fell.", "It rained.") == ["A zorble is a blick.", "Blicks are wugs."]
