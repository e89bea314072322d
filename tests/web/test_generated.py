"""Seeded requests, made from the OpenAPI description alone."""

import json
from urllib.parse import quote, urlencode

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from serving import routes

ORDINARY = ["The cat sleeps.", "Who sleeps?", "term,definition\na,b", "term", "csv", "user"]
ODD = [
    "\ud800",
    "A \udc00 cat.",
    "\0",
    "a\0b",
    "a.xlsx",
    "a.ttl",
    "a.pdf",
    "a.csv",
    "idna",
    '"',
    "*",
]
TEXTS = st.sampled_from(ORDINARY) | st.sampled_from(ODD) | st.text(st.characters(), max_size=12)
FIELDS = st.sampled_from(
    ["premise", "hypothesis", "question", "context", "response", "sources", "id"]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner),
    max_leaves=5,
)
SCALARS = {
    "string": TEXTS,
    "integer": st.integers(0, 3) | st.integers(),
    "number": st.floats(0, 1) | st.floats(),
    "boolean": st.booleans(),
    "null": st.none(),
}


def values(schema, components):
    if "$ref" in schema:
        return values(components[schema["$ref"].rpartition("/")[2]], components)
    if "anyOf" in schema:
        return st.one_of([values(own, components) for own in schema["anyOf"]])
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "properties" in schema:
        fields = {name: values(own, components) for name, own in schema["properties"].items()}
        needed = {name: fields.pop(name) for name in schema.get("required", [])}
        return st.fixed_dictionaries(needed, optional=fields)
    if "additionalProperties" in schema:
        return st.dictionaries(
            TEXTS, values(schema["additionalProperties"], components), max_size=2
        )
    if schema.get("type") == "array":
        return st.lists(values(schema["items"], components), max_size=3)
    return SCALARS.get(schema.get("type"), ANY_JSON)


def requests(path, about, components):
    def request(parameters, content):
        texts = {name: str(value).encode(errors="replace") for name, value in parameters.items()}
        own = path.replace("{id}", quote(texts.pop("id", b""), safe=""))
        return {"url": f"{own}?{urlencode(texts)}", "content": content, "headers": headers}

    parameters = about.get("parameters", [])
    schema = {
        "properties": {own["name"]: own["schema"] for own in parameters},
        "required": [own["name"] for own in parameters if own["required"]],
    }
    body = about.get("requestBody", {}).get("content", {}).get("application/json")
    headers = {"Content-Type": "application/json"} if body else {}
    files = st.binary(max_size=20) | TEXTS.map(lambda text: text.encode(errors="surrogatepass"))
    if body:
        valid = values(body["schema"], components)
        files = st.one_of(valid.map(json.dumps), ANY_JSON.map(json.dumps))
    return st.builds(request, values(schema, components), files)


def test_generated_requests_get_no_500(client, kb):
    components = client.app.openapi()["components"]["schemas"]
    served = set()
    for method, path, about in routes(client.app):

        @settings(
            max_examples=40 if "requestBody" in about else 15,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.just((method, path)), requests(path, about, components))
        def attempt(route, request):
            status = client.request(route[0], **request).status_code
            assert status < 500
            served.update([route] * (status == 200))

        attempt()
    # Else the requests would test little but the checks at the door.
    assert len(served) > 0.75 * len(routes(client.app))
