"""Facts proposed from documents: what is found, where, and what comes back through a file."""

import csv
import string
from random import Random

import pytest

from benchmarks.renderings import render
from factwise import FactwiseError, KnowledgeBase, read_documents
from factwise.curation.suggestions import suggest
from factwise.documents import parse_text, read_document
from factwise.knowledge.browsing import dismiss

PAGE = """# Onboarding

Ask about [paid time off](leave.md) (**PTO**) first. A freeze, also known as quiet week, follows.

Send the QBR to Vorbex. Vorbex reads each QBR, and Vorbex files the QBRs.

## Glossary

- **Runbook**: the steps for an incident.
- **Toil**: manual work that repeats.

## Tools

| Term | Definition |
|---|---|
| Pager | The phone of whoever is on call |
| Wiki | Where we write things down |
"""
ON_THE_PAGE = [
    "PTO stands for paid time off",
    "freeze is also known as quiet week",
    "Runbook: the steps for an incident.",
    "Toil: manual work that repeats.",
    "Pager: The phone of whoever is on call",
    "Wiki: Where we write things down",
]


def proposed(text, name="page.md"):
    return [own.text for own in suggest(None, {name: read_document(name, text.encode())}).facts]


@pytest.fixture
def base(tmp_path):
    with KnowledgeBase(tmp_path / "team.db") as kb:
        yield kb


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We run site reliability engineering (SRE) here.", "SRE", "site reliability engineering"),
        ("The SRE (site reliability engineering) team.", "SRE", "site reliability engineering"),
        ("Sign service-level agreements (SLAs).", "SLA", "service-level agreement"),
        ("Send letters of intent (LOIs) early.", "LOI", "letter of intent"),
        ("Read the Department of Defense's (DoD's) guide.", "DoD", "Department of Defense"),
        ("Ask the Food and Drug Administration (FDA).", "FDA", "Food and Drug Administration"),
        ("It funds research and development (R&D).", "R&D", "research and development"),
        ("Use two-factor authentication (2FA).", "2FA", "two-factor authentication"),
        ("See the World Wide Web Consortium (W3C).", "W3C", "World Wide Web Consortium"),
        ("Write Extensible Markup Language (XML).", "XML", "Extensible Markup Language"),
        ("Order an electrocardiogram (ECG).", "ECG", "electrocardiogram"),
        ("It is 4 parts per million (ppm).", "ppm", "parts per million"),
        ('The Statement of Work (the "SOW") applies.', "SOW", "Statement of Work"),
        ("Take paid\ntime off, or PTO, in summer.", "PTO", "paid time off"),
        ("RTO stands for recovery time objective, and is long.", "RTO", "recovery time objective"),
        ("The [_Data Protection Officer_](a.md) ([DPO](b.md)).", "DPO", "Data Protection Officer"),
        ('Use <abbr title="single sign-on">SSO</abbr>.', "SSO", "single sign-on"),
        ("| a | b |\n|--|--|\n| Mean time to repair | MTTR |", "MTTR", "Mean time to repair"),
    ],
)
def test_an_acronym_that_is_spelled_out(text, short, long):
    assert proposed(text) == [f"{short} stands for {long}"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            '1.1 “Business Day” means a weekday; and "Fee" shall mean the price.',
            ["Business Day means a weekday", "Fee shall mean the price."],
        ),
        (
            '"Losses" means:\n\n- fines\n- legal costs\n\nNothing else counts.',
            ["Losses means: fines; legal costs"],
        ),
        (
            'It binds Acme Widgets, Inc., a Delaware corporation (the "Supplier").',
            ["Supplier means Acme Widgets, Inc."],
        ),
        ("A **freeze** is a week without deploys.", ["A freeze is a week without deploys."]),
        ("Tock is our time sheet.", ["Tock is our time sheet."]),
        ("K8s is short for Kubernetes.", ["K8s is short for Kubernetes."]),
        ("The billing service (aka Hermes) is old.", ["billing service is also known as Hermes"]),
        ("Zephyr, formerly called Gale, is new.", ["Zephyr was formerly known as Gale"]),
        (
            "# Glossary\n\n## Churn\n\nCustomers who leave.\n\n## Finance\n\nThese are for money.",
            ["Churn: Customers who leave."],
        ),
    ],
)
def test_a_defined_term(text, facts):
    assert proposed(text) == facts


@pytest.mark.parametrize(
    "text",
    [
        "Download the guide (PDF) and call the help desk (HR).",
        "Take PTO (ask your manager) on Monday (ET).",
        "Working late means a taxi home. This means that you keep the receipt.",
        "Friday is a holiday. Kubernetes is a great choice.",
        '"Fee" has the meaning given below. "Term" means the same as in the lease.',
        "We visited a museum in Paris, also known as Beaubourg.",
        "- **Note**: bring a pen.\n- **Time**: noon.",
        "| Name | Description |\n|--|--|\n| Ana | On leave |",
        "```\npaid time off (PTO)\n```",
    ],
)
def test_what_only_looks_like_a_definition(text):
    assert proposed(text) == []


def test_any_words_with_their_initials_are_found_in_both_orders():
    random = Random(0)
    for _ in range(50):
        initials = random.sample(string.ascii_uppercase, random.randint(3, 6))
        long, short = " ".join(f"{letter}{'ö' * 4}" for letter in initials), "".join(initials)
        for text in (f"We asked {long} ({short}) today.", f"We asked {short} ({long}) today."):
            assert proposed(text) == [f"{short} stands for {long}"]


@pytest.mark.parametrize("form", ["html", "docx"])
def test_a_page_gives_the_same_in_another_format(tmp_path, form):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/page.md").write_text(PAGE)
    render(tmp_path / "pages", form, tmp_path / form)
    found = suggest(None, read_documents(tmp_path / form)).facts
    assert [own.text for own in found] == ON_THE_PAGE


def test_each_comes_with_its_quotation_and_place(base):
    found = base.suggest({"page.md": PAGE})
    assert [own.text for own in found.facts] == ON_THE_PAGE
    assert [own.evidence.line for own in found.facts] == [3, 3, 9, 10, 16, 17]
    for own in [*found.facts, *found.unexplained]:
        assert own.term in own.evidence.text == PAGE[own.evidence.start : own.evidence.end]
    assert {(own.term, own.count) for own in found.unexplained} == {("QBR", 3), ("Vorbex", 3)}
    assert len(base) == 0


def test_two_meanings_stay_and_two_wordings_do_not():
    text = "Paid Time Off (PTO). Take PTO (paid time off). Fit the power take-off (PTO)."
    assert proposed(text) == ["PTO stands for Paid Time Off", "PTO stands for power take-off"]


def test_what_is_stored_hidden_or_dismissed_is_left_out(base):
    base.add("Paid time off is called PTO.")
    base.add("Runbook: incident steps")
    base.add("Pager: a program that shows text")
    base.add("Vorbex is our auditor.")
    base.hide("toil: manual work that repeats")
    dismiss(base, base.suggest({"page.md": PAGE}).facts[-1].key)
    found = base.suggest({"page.md": PAGE})
    assert [own.term for own in found.facts] == ["quiet week", "Pager"]
    assert (found.known, [own.term for own in found.unexplained]) == (4, ["QBR"])


@pytest.mark.parametrize("separator", [None, ",", ";", "\t"])
def test_the_file_imports_as_it_is_or_after_editing(base, tmp_path, separator):
    base.suggest({"=page.md": PAGE}, out=(path := tmp_path / "out.csv"))
    expected = ON_THE_PAGE
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    if separator:
        rows[1][0], rows[2] = "PTO means leave; it is paid", [""] * len(rows[0])
        expected = [rows[1][0], *ON_THE_PAGE[2:]]
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    base.import_file(path)
    assert [fact.text for fact in base.search()] == expected[::-1]


@pytest.mark.parametrize("piece", ["AB (", "Aa Bb ", '"a" means ', "a, aka ", 'Aa ("B") ', "AB: "])
def test_a_long_run_of_one_pattern_ends(piece):
    document = parse_text(piece * 1_000)
    assert len(suggest(None, {"glossary.txt": document}).facts) <= 2


def test_bad_arguments_are_named(base, tmp_path):
    with pytest.raises(FactwiseError, match=r"must end in \.csv"):
        base.suggest({"page": PAGE}, out=tmp_path / "out.txt")
    with pytest.raises(FactwiseError, match="must be text"):
        base.suggest({"page": 3})
    with pytest.raises(FactwiseError, match="missing"):
        base.suggest(tmp_path / "missing")
