import httpx
import pytest
from fastapi.testclient import TestClient

from factwise import FactwiseError
from factwise.web.app import make_app
from factwise.web.guard import Access
from serving import HOME, Proxy, routes, served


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
    for method, path, _ in [*routes(client.app), ("get", "/openapi.json", None)]:
        statuses = [
            client.request(method, path, headers={"Authorization": value}).status_code
            for value in ("", "Bearer open", "Bearer sesame")
        ]
        assert statuses[0] == statuses[1] == 401 != statuses[2]


@pytest.mark.parametrize("given", ["Facts.example", "facts.example:443", "https://facts.example/"])
def test_a_further_name_is_known_however_it_is_written(given):
    access = Access.of("127.0.0.1", None, [given])
    assert access.knows("facts.example:8443")
    assert access.is_own_origin("https://facts.example", "127.0.0.1:8000")
    assert not access.is_own_origin("https://facts.example:8443", "127.0.0.1:8000")


def test_access_holds_on_every_route_behind_a_proxy_on_loopback(tiny_folders, kb, client):
    flags = ["--model", tiny_folders["nli"], "--token", "sesame", "--allow-host", "facts.example"]
    own = {"Host": "facts.example", "Origin": "https://facts.example"}
    signed = {**own, "Authorization": "Bearer sesame"}
    with served("--kb", kb.path, *flags) as (url, _), httpx.Client(trust_env=False) as http:
        for keeps_host in (True, False):
            refused = [
                (own, 401),
                ({"Host": "localhost"}, 401),
                ({**signed, "Authorization": "Bearer open"}, 401),
                ({**signed, "Origin": "https://elsewhere.example"}, 403),
                ({**signed, "Sec-Fetch-Site": "same-site"}, 403),
                ({**signed, "Host": "other.example", "Origin": "https://other.example"}, 403),
            ]
            with Proxy(keeps_host=keeps_host) as proxy:
                proxy.upstream = url
                for method, path, _ in routes(client.app):
                    address = f"http://127.0.0.1:{proxy.server_port}/tools{path}"
                    for headers, status in refused:
                        reply = http.request(method, address, headers=headers, json={"text": "a"})
                        assert reply.status_code == status, (path, headers)
                    reply = http.request(method, address, headers=signed)
                    assert reply.status_code in (200, 404, 422), path
    assert len(kb) == 0
