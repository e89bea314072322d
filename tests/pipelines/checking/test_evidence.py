import pytest

from factwise.pipelines.checking.evidence import gather
from factwise.retrieval.index import index_of

FILLER = "\n\n".join(f"Locker {n} stands in corridor {n + 100}." for n in range(40))


def read(source, claim, **arguments):
    return gather(index_of(source), claim, **arguments).text


@pytest.mark.parametrize(
    ("source", "claim", "needed"),
    [
        ("We do not take back:\n\n- Hats\n- Opened tins", "Opened tins go back.", "not take back"),
        ("Can tenants keep pets? No.", "Tenants can keep pets.", "pets? No."),
        ("No proof shows that Sen. Ward took money.", "Ward took money.", "No proof shows"),
        ("They saw no sign that\n\nCalder paid bribes.", "Calder paid bribes.", "no sign that"),
        ("Mia Ng runs sales. She earns a bonus.", "Someone earns a bonus.", "Mia Ng"),
        ("Parking is free. However, vans pay.", "Parking is free for all.", "vans pay"),
        ("On Friday Quarn-\nwick went offline.", "Payroll went offline.", "Quarnwick"),
    ],
)
def test_evidence_keeps_what_gives_it_its_meaning(source, claim, needed):
    text = read(f"{FILLER}\n\n{source}\n\n{FILLER}", claim)
    assert needed in text
    assert "Locker" not in text


def test_a_claim_about_one_row_gets_that_row():
    rows = "".join(f"| Plan{letter} | Owner{letter} |\n" for letter in "abcdefghij")
    text = read(f"| Project | Lead |\n|---|---|\n{rows}", "Pland is large.")
    assert text == "Project: Pland; Lead: Ownerd."


@pytest.mark.parametrize(
    "source",
    [
        "| Bike | Deposit |\n|---|---|\n| City | $50 |\n| Cargo | $150 |",
        "Deposits:\n\n- City: $50\n- Cargo: $150",
    ],
)
def test_another_row_with_the_claimed_figure_is_left_out(source):
    assert "City" not in read(source, "The cargo deposit is $50.")
    assert "City" in read(source, "The cargo deposit is above the city one.")


def test_evidence_comes_from_several_documents():
    sources = {"a": f"{FILLER}\n\nThe ferry sails at nine.", "b": f"Tickets cost $4.\n\n{FILLER}"}
    gathered = gather(index_of(sources), "The ferry sails at nine and tickets cost $4.")
    assert {excerpt.passage.document for excerpt in gathered.excerpts} == {"a", "b"}


def test_facts_and_context_widen_the_search():
    source = f"{FILLER}\n\nThe mail service restarts daily.\n\nThe billing service restarts weekly."
    assert "billing" not in read(source, "Hermes is rebooted.")
    assert "billing" in read(source, "Hermes is rebooted.", facts=["Hermes: the billing service"])
    best = gather(index_of(source), "It restarts.", "What about billing?").excerpts[0]
    assert "billing" in best.body


def test_evidence_stays_short_however_much_matches():
    assert len(read(FILLER * 5, "A locker stands in a corridor.").split()) < 40
