import json
import mimetypes
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from factwise import Checker
from factwise.types import as_json
from factwise.web import guard
from factwise.web.app import make_app
from factwise.web.bodies import MAX_BATCH_ROWS
from factwise.web.guard import Access
from serving import HOME, PAIR

RESPONSE = {"response": "The cat sleeps. The dog runs.", "sources": "The cat sleeps in the barn."}


def test_replies_are_the_librarys_results(client, predictors):
    verdict = predictors["nli"].predict(**PAIR, facts=["a is b"], explain=True)
    body = {**PAIR, "facts": ["a is b"], "explain": True, "id": 7}
    assert client.post("/v1/entail", json=body).json() == {"id": 7, **as_json(verdict)}
    row = {"question": "Who?", "context": "Mara keeps bees."}
    assert client.post("/v1/answer", json=row).json() == as_json(predictors["qa"].predict(**row))


def test_checks_are_the_librarys_reports(client, tiny_folders):
    checker = Checker.load(tiny_folders["nli"])
    for extra in (
        {},
        {"threshold": 0.0, "question": "Who sleeps?"},
        {"facts": ["A dog is a cat."]},
    ):
        row = {**RESPONSE, **extra}
        report = as_json(checker.check(**row))
        assert client.post("/v1/check", json=row).json() == report
        batch = client.post("/v1/check/batch", json={"rows": [{**row, "id": 1}, {"response": "a"}]})
        assert batch.json()["results"] == [
            {"id": 1, **report},
            {"error": "sources: Field required"},
        ]


def test_the_routes_of_the_first_release_answer_as_they_did(client):
    """Replies may gain fields. Only what a model computes may differ in value."""

    def assert_holds(now, then, is_computed, place):
        assert type(now) is type(then), place
        if isinstance(then, dict):
            for name, own in then.items():
                assert_holds(now[name], own, is_computed or name in computed, (*place, name))
        elif isinstance(then, list):
            for pair in zip(now, then, strict=True):
                assert_holds(*pair, is_computed, place)
        else:
            assert is_computed or now == then, place

    computed = ("label", "probabilities", "effect", "answer", "start", "end", "score")
    for line in (Path(__file__).parents[1] / "stored/routes-1.jsonl").read_text().splitlines():
        method, path, body, status, then = json.loads(line).values()
        reply = client.request(
            method, path, **{"content" if isinstance(body, str) else "json": body}
        )
        assert reply.status_code == status, line
        assert_holds(reply.json(), then, False, (path, body))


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


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/entail", PAIR),
        ("/v1/answer", {"question": "Who?", "context": "Mara keeps bees."}),
        ("/v1/check", RESPONSE),
        ("/v1/entail/batch", {"rows": [PAIR]}),
        ("/v1/hidden", {"text": "A cat is a pet."}),
    ],
)
def test_an_unknown_field_is_named_and_changes_nothing_else(client, path, body):
    plain = client.post(path, json=body).json()
    reply = client.post(f"{path}?verbose=1", json={**body, "fact": "A zorble is a hat."}).json()
    field, parameter = reply.pop("warnings")
    assert "'fact'" in field
    assert "'verbose'" in parameter
    assert reply == plain


def test_a_rows_unknown_field_is_named_in_its_result_and_once_at_the_top(client):
    slip = {**PAIR, "fact": "a is b"}
    reply = client.post("/v1/entail/batch", json={"rows": [slip, PAIR, slip]}).json()
    warning = "the field 'fact' is not known and was ignored; did you mean 'facts'?"
    assert [row.get("warnings") for row in reply["results"]] == [[warning], None, [warning]]
    assert reply["warnings"] == [f"rows: {warning}"]


def test_sources_beside_a_premise_are_not_ignored_in_silence(client):
    (warning,) = client.post("/v1/entail", json={**PAIR, "sources": "A cap."}).json()["warnings"]
    assert "'sources'" in warning


def test_the_top_of_a_batch_applies_to_each_row(client):
    body = {"rows": [PAIR, {**PAIR, "facts": ["c is d"]}], "facts": ["a is b"]}
    results = client.post("/v1/entail/batch", json=body).json()["results"]
    assert [[fact["text"] for fact in result["facts"]] for result in results] == [
        ["a is b"],
        ["a is b", "c is d"],
    ]
    rows = [{"response": "The cat sleeps."}, {"response": "The cat sleeps.", "sources": "A cat."}]
    shared = {"sources": {"farm": "The cat runs."}, "threshold": 0.0}
    results = client.post("/v1/check/batch", json={"rows": rows, **shared}).json()["results"]
    assert results == [client.post("/v1/check", json={**shared, **row}).json() for row in rows]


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


def test_scripts_are_scripts_whatever_the_system_calls_them(predictors, kb, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    client = TestClient(make_app(predictors, kb, Access()), HOME)
    assert client.get("/page/main.js").headers["Content-Type"].startswith("text/javascript")
    assert client.get("/page/..%2Fapp.py").status_code == 404
