"""Order and outcome are tested here. The times are in `benchmarks/server.py`."""

import asyncio
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from factwise.pauses import on_pause, pause
from factwise.pipelines.runs import parts_of
from factwise.web import guard, turns
from factwise.web.app import make_app
from factwise.web.guard import Access
from factwise.web.scheduler import Scheduler
from serving import HOME, PAIR, in_thread, served

LONG = {
    "premise": "Endless. " + "A cat sleeps. " * 5,
    "hypothesis": "A cat is endless.",
    "explain": True,
}
PATIENCE = 30


class Endless:
    """Makes a model work on for as long as it may, at any input with the word "Endless"."""

    def __init__(self, predictor):
        self.started, self.ended = threading.Semaphore(0), threading.Semaphore(0)
        self.release = threading.Event()
        model = parts_of(predictor)[0]
        self._predict, model.predict = model.predict, self.predict

    def predict(self, inputs):
        if any("Endless" in own.first.text for own in inputs):
            self.started.release()
            try:
                while not self.release.wait(0.002):
                    pause()
            finally:
                self.ended.release()
        return self._predict(inputs)


@pytest.fixture
def endless(predictors, kb):
    own = Endless(predictors["nli"])
    with in_thread(make_app(predictors, kb, Access())) as own.url:
        yield own
        own.release.set()


def post(url, body):
    return httpx.post(url, json=body, trust_env=False, timeout=PATIENCE)


def test_a_small_request_passes_long_ones_which_then_finish(endless):
    alone = post(f"{endless.url}/v1/entail", PAIR).json()
    bodies = {
        "entail": LONG,
        "entail/batch": {"rows": [LONG]},
        "check": {"response": "A dog runs.", "sources": LONG["premise"]},
    }
    with ThreadPoolExecutor() as clients:
        long = [
            clients.submit(post, f"{endless.url}/v1/{path}", own) for path, own in bodies.items()
        ]
        assert all(endless.started.acquire(timeout=PATIENCE) for _ in long)
        assert post(f"{endless.url}/v1/entail", PAIR).json() == alone
        assert not any(reply.done() for reply in long)
        endless.release.set()
    assert [reply.result().status_code for reply in long] == [200] * 3


def test_work_stops_when_its_client_leaves(endless):
    async def leave():
        async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
            request = asyncio.create_task(client.post(f"{endless.url}/v1/entail", json=LONG))
            assert await asyncio.to_thread(endless.started.acquire, timeout=PATIENCE)
            request.cancel()

    asyncio.run(leave())
    assert endless.ended.acquire(timeout=PATIENCE)
    assert post(f"{endless.url}/v1/entail", PAIR).status_code == 200


@pytest.mark.parametrize(
    ("task", "row"), [("nli", PAIR), ("qa", {"question": "Who?", "context": "A cat."})]
)
def test_the_real_pipelines_pause_as_often_as_their_work_grows(predictors, task, row):
    pauses = []
    token = on_pause.set(lambda: pauses.append(1))
    try:
        list(predictors[task].predict_many([row] * 50))
    finally:
        on_pause.reset(token)
    assert len(pauses) >= 50


def test_ctrl_c_refuses_long_work_and_ends_the_server(tiny_folders, tmp_path):
    rows = [{**PAIR, "facts": [f"A zorble is hat {n}." for n in range(200)]}] * 1_000
    flags = ("--model", tiny_folders["nli"], "--kb", tmp_path / "new.db")
    with served(*flags) as (url, process), ThreadPoolExecutor() as clients:
        reply = clients.submit(post, f"{url}/v1/entail/batch", {"rows": rows, "explain": True})
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert reply.result().status_code == 503
        assert process.wait(PATIENCE) == 130
        assert "Traceback" not in process.stderr.read()


def test_jobs_never_overlap_while_they_pause_and_a_long_one_does_not_starve(monkeypatch):
    monkeypatch.setattr(turns, "SLICE_SECONDS", 0)
    monkeypatch.setattr(turns, "CATCH_UP_SECONDS", 0.01)
    monkeypatch.setattr(turns, "OVERDUE_SECONDS", PATIENCE)
    core = threading.Lock()

    def work(steps):
        for _ in range(steps):
            assert core.acquire(blocking=False)
            time.sleep(0.002)
            core.release()
            pause()

    async def crowd():
        scheduler = Scheduler()
        long = asyncio.create_task(scheduler.in_turns(lambda: work(20)))

        async def small_ones():
            while not long.done():
                await scheduler.in_turns(lambda: work(1))

        await asyncio.wait_for(asyncio.gather(long, *(small_ones() for _ in range(8))), PATIENCE)

    asyncio.run(crowd())


def test_a_job_that_cannot_pause_does_not_hold_up_the_next(monkeypatch):
    monkeypatch.setattr(turns, "OVERDUE_SECONDS", 0.01)
    stuck, freed = threading.Event(), threading.Event()

    async def both():
        scheduler = Scheduler()
        first = asyncio.create_task(scheduler.in_turns(lambda: stuck.set() or freed.wait(PATIENCE)))
        await asyncio.to_thread(stuck.wait)
        await scheduler.in_turns(freed.set)
        return await first

    assert asyncio.run(both())


def test_waiting_requests_share_a_batch_and_too_many_get_503(predictors, kb, monkeypatch):
    monkeypatch.setattr(guard, "MAX_WAITING_REQUESTS", 6)
    model, batches = parts_of(predictors["nli"])[0], []
    busy, release, predict = threading.Event(), threading.Event(), model.predict

    def slow(inputs):
        busy.set()
        release.wait(PATIENCE)
        batches.append(len(inputs))
        return predict(inputs)

    model.predict = slow

    async def burst():
        transport = httpx.ASGITransport(make_app(predictors, kb, Access()))
        async with httpx.AsyncClient(transport=transport, base_url=HOME) as client:
            calls = [asyncio.create_task(client.post("/v1/entail", json=PAIR))]
            await asyncio.to_thread(busy.wait, PATIENCE)
            calls += [asyncio.create_task(client.post("/v1/entail", json=PAIR)) for _ in range(6)]
            (refused,), _ = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
            assert refused.result().headers["Retry-After"] == "1"
            assert (await client.get("/health")).status_code == 200
            release.set()
            return [reply.status_code for reply in await asyncio.gather(*calls)]

    assert sorted(asyncio.run(burst())) == [200] * 6 + [503]
    assert batches == [1, 5]
