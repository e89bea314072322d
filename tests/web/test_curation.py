SOURCE = {"sources": {"ops.md": "Each service level agreement (SLA) is reviewed once a year."}}


def test_a_suggestion_is_listed_until_it_is_dismissed_or_accepted(client, kb):
    def listed():
        return client.post("/v1/suggestions", json=SOURCE).json()["suggestions"]

    (found,) = listed()
    assert (found["term"], found["evidence"]["document"], len(kb)) == ("SLA", "ops.md", 0)
    client.post("/v1/dismissed", json={"key": found["key"]})
    assert listed() == []
    client.post("/v1/dismissed", json={"key": found["key"], "dismissed": False})
    assert listed() == [found]
    client.post("/v1/suggestions/accept", json={"text": found["text"]})
    assert listed() == []
    assert [(fact.text, fact.source) for fact in kb.search()] == [(found["text"], "suggestions")]


def test_a_conflict_is_listed_until_it_is_dismissed(client, kb):
    ids = {kb.add(text).id for text in ("A wug is a bird.", "a wug is a bird")}
    (found,) = client.get("/v1/conflicts").json()["conflicts"]
    assert (found["kind"], {fact["id"] for fact in found["facts"]}) == ("repeat", ids)
    client.post("/v1/dismissed", json={"key": found["key"]})
    assert client.get("/v1/conflicts").json()["conflicts"] == []
