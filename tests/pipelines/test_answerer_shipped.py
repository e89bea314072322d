"""The trained models for questions, over documents and with facts."""

import json

import pytest

from factwise import Answerer, read_documents
from factwise.pipelines.runs import parts_of

TRAVEL = """# Travel policy

Book trips two weeks ahead through the travel desk.

## Hotels

The hotel limit in London is £180 a night. Breakfast is included.

## Trains

You may travel first class on journeys of more than four hours.
"""
OWNERS = "| Project | Owner | Budget |\n|---|---|---|\n" + "".join(
    f"| {project} | {owner} | ${100 + 37 * number} |\n"
    for number, (project, owner) in enumerate(
        zip(
            ["Agate", "Beryl", "Coral", "Flint", "Garnet", "Jasper", "Onyx", "Topaz"],
            ["Amina", "Bruno", "Carla", "Fabio", "Greta", "Jamal", "Oona", "Tariq"],
            strict=True,
        )
    )
)
WARD = "On Monday the team started Quellin and Dravit. He slept well."


@pytest.fixture(scope="module")
def qa(shipped):
    return shipped("qa")


@pytest.fixture
def folder(tmp_path, qa, monkeypatch):
    monkeypatch.setattr(Answerer, "load", lambda *_, **__: Answerer(*parts_of(qa)))
    (folder := tmp_path / "docs").mkdir()
    (folder / "travel.md").write_text(TRAVEL)
    (folder / "owners.md").write_text(OWNERS)
    (folder / "pets.html").write_text("<h1>Pets</h1><p>Dogs may come in on <b>Fridays</b>.</p>")
    return folder


@pytest.mark.parametrize(
    ("question", "document", "answer"),
    [
        ("What is the hotel limit in London?", "travel.md", "£180"),
        ("hotel limit london", "travel.md", "£180"),
        ("Who is the owner of Garnet?", "owners.md", "Greta"),
        ("onyx budget", "owners.md", "$322"),
        ("when can i bring my dog", "pets.html", "Fridays"),
    ],
)
def test_a_folder_answers(qa, folder, question, document, answer):
    best = qa.rank(question, read_documents(folder))[0]
    assert (best.found, best.document) == (True, document)
    assert answer in best.answer
    assert len(best.answer) < 20


@pytest.mark.parametrize(
    "question",
    [
        "How long is maternity leave?",
        "What is the hotel limit in Paris?",
        "hotel limit paris",
        "Who is the owner of Zircon?",
    ],
)
def test_what_the_text_does_not_say_is_not_found(qa, folder, question):
    assert not qa.rank(question, read_documents(folder))[0].found
    assert not qa.predict(question, TRAVEL).found


@pytest.mark.parametrize("name", ["qa-lite", "qa-distilbert"])
def test_the_other_models_do_not_answer_of_a_name_that_the_text_lacks(shipped, name):
    found = [
        shipped(name).predict(f"What is the hotel limit in {city}?", TRAVEL).found
        for city in ("London", "Paris")
    ]
    assert found == [True, False]


@pytest.mark.parametrize("name", ["qa", "qa-lite", "qa-distilbert"])
def test_no_model_answers_from_a_text_without_a_word_of_the_question(shipped, name):
    sources = ["Welcome aboard.\n\nParking costs $12 a day.", "The office is run by Kaya."]
    assert not shipped(name).rank("How long is maternity leave?", sources)[0].found


def test_a_score_does_not_depend_on_the_other_documents(qa, folder):
    question = "What is the hotel limit in London?"
    alone, among = qa.predict(question, TRAVEL), qa.rank(question, read_documents(folder))[0]
    assert alone.score == pytest.approx(among.score, abs=0.01)


@pytest.mark.parametrize(("drug", "other"), [("Quellin", "Dravit"), ("Dravit", "Quellin")])
def test_a_definition_picks_the_answer_and_explains_it(qa, drug, other):
    facts = [f"{drug} is a drug for the heart.", f"{other} is a diet.", "Owls hunt at night."]
    answer = qa.predict("Which drug was started?", WARD, facts=facts, explain=True)
    assert (answer.answer, answer.found) == (drug, True)
    assert answer.facts[0].effect > 0.03
    assert answer.facts[2].effect == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(("service", "owner"), [("mail", "Ugo"), ("payroll", "Wanda")])
def test_a_stored_fact_leads_from_one_document_to_another(shipped, kb, service, owner):
    kb.add(f"Pigeon is the {service} service.")
    documents = {
        "log": "Pigeon failed on Tuesday night.",
        "owners": "The mail service is owned by Ugo. The payroll service is owned by Wanda.",
    }
    best = shipped("qa", kb=kb).rank("Who owns the service that failed?", documents)[0]
    assert (best.answer, best.found, best.document) == (owner, True, "owners")


def test_a_fact_finds_a_passage_that_shares_no_word_with_the_question(qa):
    notes = [f"Room {number} was painted last spring." for number in range(40)]
    notes.append("The forklift is kept in shed 3.")
    best = qa.rank("Where is Bertha?", notes, facts=["Bertha is our name for the forklift."])[0]
    assert best.found
    assert "shed 3" in best.answer


@pytest.mark.parametrize(("fact", "found"), [("is", True), ("sends its logs to", False)])
def test_a_fact_that_only_names_both_terms_gives_no_answer(qa, fact, found):
    facts = [f"Pigeon {fact} the mail service."]
    answer = qa.predict("When did the mail service crash?", "Pigeon crashed at 03:20.", facts=facts)
    assert answer.found == found


def test_the_terminal_gives_the_sentence_and_its_line(cli, folder):
    head, sentence = cli("answer", "hotel limit london", folder).out.splitlines()
    assert head.startswith("£180")
    assert head.endswith("travel.md:7)")
    assert sentence.startswith("  The hotel limit in London is [£180")


def test_the_terminal_says_that_the_text_does_not_answer(cli, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    flags = ["answer", "What is the hotel limit in Paris?", "--file", folder]
    ran = cli(*flags)
    assert ran.out.splitlines() == [
        "The text does not answer this.",
        "  nearest, travel.md:7: The hotel limit in London is £180 a night.",
    ]
    assert (ran.status, "broken.pdf" in ran.err) == (0, True)
    assert json.loads(cli(*flags, "--json").out)["found"] is False


def test_entail_names_its_evidence_in_a_folder(cli, folder, tiny_folders):
    ran = cli("entail", "Dogs may come in.", "--file", folder, "--model", tiny_folders["nli"])
    assert ran.out.splitlines()[1] == "  evidence, pets.html: Dogs may come in on Fridays."
