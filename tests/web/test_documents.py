import pytest
from fastapi.testclient import TestClient

from factwise.web import library
from factwise.web.app import make_app
from factwise.web.guard import Access
from factwise.web.served import ServedFolder
from serving import HOME

CAT = "The cat sleeps in the barn."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/farm.md").write_text(f"# Farm 🙂\n\n{CAT}\n\nIt is warm there.\n")
    return tmp_path / "docs"


@pytest.fixture
def client(predictors, kb, folder):
    with TestClient(make_app(predictors, kb, Access(), ServedFolder([folder])), HOME) as own:
        yield own


def evidence(client, response=CAT, **fields):
    reply = client.post("/v1/check", json={"response": response, **fields}).json()
    return reply["sentences"][0]["evidence"][0]


def test_each_task_reads_the_folder_when_a_request_names_nothing_else(client):
    assert evidence(client)["document"] == "farm.md"
    assert evidence(client, sources={"own": CAT})["document"] == "own"
    assert client.post("/v1/answer", json={"question": "Who?"}).json()["document"] == "farm.md"
    assert "label" in client.post("/v1/entail", json={"hypothesis": CAT}).json()


def test_the_folder_is_read_once_and_again_when_a_file_changes(client, folder, monkeypatch):
    reads, read = [], ServedFolder._read
    monkeypatch.setattr(ServedFolder, "_read", lambda own: reads.append(1) or read(own))
    monkeypatch.setattr("factwise.web.served._QUICK_LOOK_SECONDS", 60)
    evidence(client)
    assert not reads
    (folder / "farm.md").write_text(goat := "The goat sleeps in the field.")
    assert evidence(client, goat)["text"] == goat
    (folder / "farm.md").rename(folder / "new.md")
    (folder / "scan.pdf").write_bytes(b"%PDF-1.7")
    listing = client.get("/v1/documents").json()
    assert listing["names"] == ["new.md"]
    assert [problem.split(":")[0] for problem in listing["problems"]] == ["scan.pdf"]
    (folder / "new.md").unlink()
    assert client.post("/v1/check", json={"response": goat}).status_code == 422


def test_no_request_reaches_a_file_outside_the_folder(client, folder):
    (outside := folder.parent / "pay.txt").write_text("The duck earns ninety pounds.")
    (folder / "link.txt").symlink_to(outside)
    for name in (str(outside), "../pay.txt", "link.txt"):
        for fields in ({"sources": name}, {"sources": [name], "served": True}, {"uploads": [name]}):
            body = {"response": "The duck earns a lot.", "margin": 99, **fields}
            assert "ninety" not in client.post("/v1/check", json=body).text
    assert client.get("/v1/documents").json()["names"] == ["farm.md"]


def test_a_margin_is_the_text_around_the_evidence(client, folder):
    place = evidence(client, margin=2_000)
    assert place["before"] + place["text"] + place["after"] == (folder / "farm.md").read_text()
    answer = client.post(
        "/v1/answer", json={"question": "Who?", "context": CAT, "margin": 99}
    ).json()
    assert answer["before"] + answer["answer"] + answer["after"] == CAT


def test_an_upload_joins_the_other_sources_under_a_name_of_its_own(client):
    page = f"<h1>Field</h1><p>{(goat := 'The goat eats the hedge.')}</p>"
    upload = client.post("/v1/uploads?name=Q%26A.html", content=page).json()
    assert (upload["name"], upload["words"], upload["pages"]) == ("Q&A.html", 6, None)
    fields = {"uploads": [upload["id"]], "served": True, "sources": {"farm.md": "A duck swims."}}
    claims = (CAT, goat, "A duck swims.")
    names = [evidence(client, claim, **fields)["document"] for claim in claims]
    assert names == ["farm.md", "Q&A.html", "farm.md (2)"]


def test_the_oldest_upload_makes_room_and_a_request_is_told_which(predictors, kb, monkeypatch):
    monkeypatch.setattr(library, "MAX_UPLOADED_CHARACTERS", 5_000)
    client = TestClient(make_app(predictors, kb, Access()), HOME)
    ids = [client.post(f"/v1/uploads?name={n}.txt", content=CAT).json()["id"] for n in range(3)]
    reply = client.post("/v1/check", json={"response": CAT, "uploads": ids})
    assert (reply.status_code, reply.json()["uploads"]) == (410, ids[:1])
