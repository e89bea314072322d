import pytest

from factwise.pipelines.answering.wording import description_in, well_formed, with_capitals


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("who  owns it", "Who owns it?"),
        ("can i bring a dog", "Can I bring a dog?"),
        ("hotel limit london", "What is the hotel limit london?"),
        ("Deposit?", "What is the deposit?"),
        ("my notice period", "What is my notice period?"),
        ("WHO OWNS THE VAN", "Who owns the van?"),
        ("The ferry leaves from where?", "The ferry leaves from where?"),
        ("Name a bird.", "Name a bird."),
    ],
)
def test_a_terse_question_is_completed_and_a_whole_one_is_kept(typed, read):
    assert well_formed(typed) == read


def test_names_get_their_capitals_from_the_text_or_the_model():
    text = "Limits apply. We sign in with Okta and the VPN, so use it."
    question = "Do I use okta or the vpn in paris, and are there limits?"
    assert (
        with_capitals(question, [text], {"paris"}.__contains__)
        == "Do I use Okta or the VPN in Paris, and are there limits?"
    )
    assert with_capitals("Is okta in Rome?", [text], bool) == "Is okta in Rome?"


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Who owns the service that failed?", ("Who owns", "service", "Which service failed?")),
        ("Who sold the van that we hired?", ("Who sold", "van", "Which van is it that we hired?")),
        ("What is the name of the service that failed?", None),
        ("Who owns the service?", None),
    ],
)
def test_a_description_becomes_a_question_of_its_own(question, parts):
    assert description_in(question) == parts
