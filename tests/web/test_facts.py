import gzip
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from factwise import KnowledgeBase
from factwise.web import fact_files
from serving import PAIR, served

GLOSSARY = "term,definition\nOOS,sold out\nETA,time of arrival\n"


def listed(client, **query):
    return client.get("/v1/facts", params=query).json()


def texts(kb):
    return sorted(fact.text for fact in kb.search())


def test_the_next_prediction_sees_each_change(client):
    def read():
        return client.post("/v1/entail", json=PAIR).json()["facts"]

    fact = client.post("/v1/facts", json={"text": "A zorble is a hat."}).json()
    assert read() == [fact]
    client.post("/v1/hidden", json={"text": fact["text"]})
    assert read() == []
    assert client.get("/v1/facts?term=hats").json() == {
        "facts": [{**fact, "hidden": True}],
        "more": False,
        "total": 1,
    }
    client.post("/v1/hidden", json={"text": fact["text"], "hidden": False})
    assert read() == [fact]
    assert [client.delete(f"/v1/facts/{fact['id']}").status_code for _ in range(2)] == [200, 404]
    assert read() == []


def test_pages_cover_each_match_once(client, kb):
    facts = [kb.add(f"Café {n} is a shop.", source="ab"[n % 2]) for n in range(23)]
    kb.add("A wug is a bird.", source="a")
    pages = [listed(client, term="cafe", source="a", offset=n, limit=5) for n in (0, 5, 10)]
    assert [f["id"] for page in pages for f in page["facts"]] == [f.id for f in facts[::-2]]
    assert [(page["total"], page["more"]) for page in pages] == [(12, True)] * 2 + [(12, False)]


def test_adding_says_when_a_fact_was_there(client):
    first, second = (client.post("/v1/facts", json={"text": "a is b"}).json() for _ in range(2))
    assert second == {**first, "present": True} != first


def test_an_edit_keeps_the_id_and_names_no_file(client, kb):
    fact = kb.add("A zorble is a hat.", source="notes")
    edited = client.patch(f"/v1/facts/{fact.id}", json={"text": "A zorble is a cap."}).json()
    assert client.post("/v1/entail", json=PAIR).json()["facts"] == [edited]
    assert edited == {"id": fact.id, "text": "A zorble is a cap.", "source": "notes"}
    missing = client.patch("/v1/facts/99", json={"text": "a is b"})
    assert missing.is_client_error
    assert kb.path.name not in missing.text


def test_a_delete_and_a_sources_removal_are_undone_whole_and_once(client, kb):
    client.post("/v1/facts/import?name=terms.csv", content=GLOSSARY)
    kb.hide(fact := kb.add("A wug is a bird."))
    before = listed(client)
    client.delete(f"/v1/facts/{fact.id}")
    assert client.get("/v1/facts/sources").json() == {
        "sources": [{"name": "terms.csv", "facts": 2}]
    }
    assert client.delete("/v1/facts/sources?name=terms.csv").json() == {"removed": 2}
    assert len(kb) == 0
    for status in (200, 404):
        assert client.post(f"/v1/facts/{fact.id}/restore").status_code == status
        reply = client.post("/v1/facts/sources/restore", json={"name": "terms.csv"})
        assert reply.status_code == status
    assert listed(client) == before


def test_a_preview_stores_nothing_and_foretells_the_import(client, kb):
    client.post("/v1/facts/import?name=terms.csv", content=GLOSSARY)
    before, newer = texts(kb), GLOSSARY.replace("sold out", "out of stock")
    query = {"name": "v2.csv", "source": "terms.csv", "replace": True}
    preview = client.post("/v1/facts/preview", params=query, content=newer).json()
    assert texts(kb) == before
    report = client.post("/v1/facts/import", params=query, content=newer).json()
    assert report == {"added": 1, "present": 1, "skipped": {}, "removed": 1}
    assert preview.items() >= {**report, "stored": 2}.items()
    assert sorted(preview["sample"]) == texts(kb)


def test_a_table_with_names_of_its_own_offers_its_columns(client, kb):
    table = "Kürzel;Owner;Long form\nOOS;Ann;sold out\n"
    refused = client.post("/v1/facts/preview?name=a.csv", content=table)
    assert (refused.status_code, refused.json()["columns"]) == (
        422,
        ["Kürzel", "Owner", "Long form"],
    )
    query = {"name": "a.csv", "term": "Kürzel", "definition": "Owner"}
    assert client.post("/v1/facts/import", params=query, content=table).json()["added"] == 1
    assert "Ann" in texts(kb)[0]


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_the_export_is_what_the_command_writes(client, kb, cli, tmp_path, ending):
    kb.hide(kb.add('=Café, "so" to speak.'))
    assert cli("kb", "export", kb.path, tmp_path / f"all.{ending}").status == 0
    reply = client.get("/v1/facts/export", params={} if ending == "jsonl" else {"format": ending})
    assert reply.content == (tmp_path / f"all.{ending}").read_bytes()


def test_an_uploads_name_is_only_a_label(client, kb):
    report = client.post(
        "/v1/facts/import?name=../../terms.csv", content="term;definition\nOOS;sold out"
    )
    assert report.json() == {"added": 1, "present": 0, "skipped": {}}
    assert kb.search()[0].source == "terms.csv"
    refused = client.post("/v1/facts/import?name=bad.csv", content="a,b\n1,2")
    assert refused.json()["error"].startswith("bad.csv")


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a")
    return buffer.getvalue()


@pytest.mark.parametrize("route", ["facts/import", "facts/preview", "uploads"])
@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "json", "yml", "ttl", "pdf", "docx"])
def test_a_damaged_file_is_refused_by_its_name(client, kb, route, ending):
    for content in (
        b"%PDF-1.7\n\0",
        b"\x89PNG\r\n\x1a\n" + bytes(99),
        zipped("[Content_Types].xml"),
    ):
        reply = client.post(f"/v1/{route}?name=a.{ending}", content=content)
        assert reply.status_code == 422
        assert reply.json()["error"].startswith(f"a.{ending}")
    assert (
        client.post(f"/v1/{route}?name=a.{ending}", content=gzip.compress(bytes(99))).status_code
        == 422
    )
    assert len(kb) == 0


def test_a_parsers_own_exception_is_a_refusal(client, monkeypatch):
    monkeypatch.setattr(fact_files.KnowledgeBase, "import_file", lambda *_, **__: 1 / 0)
    reply = client.post("/v1/facts/import?name=a.xlsx", content=b"a")
    assert (reply.status_code, reply.json()["error"][:22]) == (422, "a.xlsx: cannot be read")


def test_a_killed_server_has_lost_no_acknowledged_fact(tiny_folders, tmp_path):
    acknowledged, numbers = [], count()
    with served("--model", tiny_folders["nli"], "--kb", tmp_path / "new.db") as (url, process):

        def write(_):
            client = httpx.Client(trust_env=False, timeout=60)
            with client, suppress(httpx.TransportError):
                while True:
                    reply = client.post(
                        f"{url}/v1/facts", json={"text": f"Widget {next(numbers)} is a gadget."}
                    )
                    acknowledged.append(reply.json()["text"])
                    if len(acknowledged) >= 60:
                        process.kill()

        with ThreadPoolExecutor(4) as writers:
            list(writers.map(write, range(4)))
    assert len(acknowledged) >= 60
    assert {fact.text for fact in KnowledgeBase(tmp_path / "new.db").search()} >= set(acknowledged)
