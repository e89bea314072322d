import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from urllib.parse import quote

import httpx
import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factwise import Answerer, Entailer, FactwiseError, KnowledgeBase
from factwise.pipelines.runs import parts_of
from factwise.types import as_json
from factwise.web import guard
from factwise.web.app import make_app
from factwise.web.bodies import MAX_BATCH_ROWS
from factwise.web.guard import Access
from serving import served

PAIR = {"premise": "A zorble fell.", "hypothesis": "A hat fell."}
HOME = "http://127.0.0.1:8000"


@pytest.fixture
def predictors(tiny_folders, kb):
    return {
        "nli": Entailer.load(tiny_folders["nli"], kb=kb.path),
        "qa": Answerer.load(tiny_folders["qa"], kb=kb.path),
    }


@pytest.fixture
def client(predictors, kb):
    with TestClient(make_app(predictors, kb, Access()), HOME) as own:
        yield own


def routes(client):
    paths = client.app.openapi()["paths"]
    return [(method, path, about) for path in paths for method, about in paths[path].items()]


def test_replies_are_the_librarys_results(client, predictors):
    verdict = predictors["nli"].predict(**PAIR, facts=["a is b"], explain=True)
    body = {**PAIR, "facts": ["a is b"], "explain": True, "id": 7, "label": "ignored"}
    assert client.post("/v1/entail", json=body).json() == {"id": 7, **as_json(verdict)}
    row = {"question": "Who?", "context": "Mara keeps bees."}
    assert client.post("/v1/answer", json=row).json() == as_json(predictors["qa"].predict(**row))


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
    }
    client.post("/v1/hidden", json={"text": fact["text"], "hidden": False})
    assert read() == [fact]
    assert [client.delete(f"/v1/facts/{fact['id']}").status_code for _ in range(2)] == [200, 404]
    assert read() == []


def test_an_uploads_name_is_only_a_label(client, kb):
    report = client.post(
        "/v1/facts/import?name=../../terms.csv", content="term;definition\nOOS;sold out"
    )
    assert report.json() == {"added": 1, "present": 0, "skipped": {}}
    assert kb.search()[0].source == "terms.csv"
    refused = client.post("/v1/facts/import?name=bad.csv", content="a,b\n1,2")
    assert refused.json()["error"].startswith("bad.csv, row 1: a column is missing")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"premise": "a"}', "hypothesis"),
        ('{"premise": 1, "hypothesis": "b"}', "premise"),
        ('{"premise": " ", "hypothesis": "b"}', "premise"),
        ('{"premise": "a", "hypothesis": "b", "facts": "c"}', "facts"),
        ('{"premise": "a", "hypothesis": "b", "id": NaN}', "id"),
        ('{"premise": "a", "hypo', "body"),
        ("[" * 100_000, "body"),
    ],
    ids=range(7),
)
def test_a_malformed_body_names_its_field(client, body, field):
    reply = client.post("/v1/entail", content=body, headers={"Content-Type": "application/json"})
    assert 400 <= reply.status_code < 500
    assert field in reply.json()["error"]


def test_a_bad_row_fails_alone(client):
    rows = [PAIR, {"id": "x", "premise": "a"}, 3, PAIR]
    results = client.post("/v1/entail/batch", json={"rows": rows}).json()["results"]
    assert ["error" in result for result in results] == [False, True, True, False]
    assert results[1]["id"] == "x"


def test_sizes_past_the_limits_get_413(client):
    assert (
        client.post("/v1/entail/batch", json={"rows": [PAIR] * (MAX_BATCH_ROWS + 1)}).status_code
        == 413
    )
    body = b"a" * (guard.MAX_BODY_BYTES + 1)
    for path in ("/v1/entail", "/v1/facts/import?name=a.txt"):
        assert [client.post(path, content=own).status_code for own in (body, iter([body]))] == [
            413,
            413,
        ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_origin_or_host_can_neither_read_nor_write(client, kb, headers):
    assert client.get("/v1/facts", headers=headers).status_code == 403
    assert client.post("/v1/facts", json={"text": "a is b"}, headers=headers).status_code == 403
    assert len(kb) == 0


def test_with_a_token_every_route_checks_it(predictors, kb):
    with pytest.raises(FactwiseError, match="needs a secret"):
        Access.of("0.0.0.0", "", [])
    client = TestClient(make_app(predictors, kb, Access.of("0.0.0.0", "sesame", [])), HOME)
    for method, path, _ in [*routes(client), ("get", "/openapi.json", None)]:
        statuses = [
            client.request(method, path, headers={"Authorization": value}).status_code
            for value in ("", "Bearer open", "Bearer sesame")
        ]
        assert statuses[0] == statuses[1] == 401 != statuses[2]


def test_waiting_requests_share_a_batch_and_too_many_get_503(predictors, kb, monkeypatch):
    monkeypatch.setattr(guard, "MAX_WAITING_REQUESTS", 6)
    model, busy, release, batches = (
        parts_of(predictors["nli"])[0],
        threading.Event(),
        threading.Event(),
        [],
    )
    infer = model.infer

    def slow(inputs):
        busy.set()
        release.wait(30)
        batches.append(len(inputs))
        return infer(inputs)

    model.infer = slow

    async def burst():
        transport = httpx.ASGITransport(make_app(predictors, kb, Access()))
        async with httpx.AsyncClient(transport=transport, base_url=HOME) as client:
            calls = [asyncio.create_task(client.post("/v1/entail", json=PAIR))]
            await asyncio.to_thread(busy.wait, 30)
            calls += [asyncio.create_task(client.post("/v1/entail", json=PAIR)) for _ in range(6)]
            (refused,), _ = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
            assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (
                503,
                "1",
            )
            assert (await client.get("/health")).status_code == 200
            release.set()
            return [reply.status_code for reply in await asyncio.gather(*calls)]

    assert sorted(asyncio.run(burst())) == [200] * 6 + [503]
    assert batches == [1, 5]


TEXTS = st.text(st.characters(), max_size=12) | st.sampled_from(
    ["A cat.", "\ud800", "\0", "a.xlsx", "a.ttl"]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*PAIR, "id", "question", "context"]), inner)
    ),
    max_leaves=5,
)


def values(schema, components):
    if "$ref" in schema:
        return values(components[schema["$ref"].rpartition("/")[2]], components)
    if "anyOf" in schema:
        return st.one_of([values(own, components) for own in schema["anyOf"]])
    if "properties" in schema:
        fields = {name: values(own, components) for name, own in schema["properties"].items()}
        needed = {name: fields.pop(name) for name in schema.get("required", [])}
        return st.fixed_dictionaries(needed, optional=fields)
    if schema.get("type") == "array":
        return st.lists(values(schema["items"], components), max_size=3)
    return {"string": TEXTS, "integer": st.integers(), "boolean": st.booleans()}.get(
        schema.get("type"), ANY_JSON
    )


@settings(max_examples=400, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_generated_requests_get_no_500(client, choices):
    components = client.app.openapi()["components"]["schemas"]
    method, path, about = choices.draw(st.sampled_from(routes(client)))
    for parameter in about.get("parameters", []):
        value = str(choices.draw(values(parameter["schema"], components) | TEXTS))
        value, name = quote(value, safe="", errors="replace"), parameter["name"]
        joint = "&" if "?" in path else "?"
        path = (
            path.replace(f"{{{name}}}", value)
            if parameter["in"] == "path"
            else f"{path}{joint}{name}={value}"
        )
    (kind, body), *_ = about.get("requestBody", {"content": {"text/plain": {"schema": {}}}})[
        "content"
    ].items()
    content = json.dumps(choices.draw(values(body["schema"], components) | ANY_JSON))
    assert (
        client.request(method, path, content=content, headers={"Content-Type": kind}).status_code
        < 500
    )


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
