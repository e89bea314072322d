"""The server on loopback: a small request beside long ones, stopping, and throughput."""

import argparse
import json
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.common import FACTWISE, examples, measured, save, write_records

BATCH_ROWS, DOCUMENT_WORDS, RESPONSE_SENTENCES = 1_000, 20_000, 20
CLIENTS, REQUESTS, ROUNDS = 16, 500, 5
SECONDS_BETWEEN_SMALL_ONES, HEAD_START_SECONDS = 0.5, 2
IDLE_LOOK_SECONDS, IDLE_PERCENT = 0.2, 10

Row = dict[str, str]


class Server:
    def __init__(self, port: int, process: subprocess.Popen[str]) -> None:
        self.port, self.process = port, process
        self.usage = psutil.Process(process.pid)
        self._local = threading.local()

    def send(
        self, route: str, body: object, connection: HTTPConnection | None = None
    ) -> HTTPConnection:
        connection = connection or HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/json"}
        connection.request("POST", f"/v1/{route}", json.dumps(body).encode(), headers)
        return connection

    def seconds_for(self, route: str, body: object) -> float:
        """On the calling thread's own connection. Any reply but a 200 ends the benchmark."""
        start = time.perf_counter()
        self._local.connection = self.send(route, body, getattr(self._local, "connection", None))
        with self._local.connection.getresponse() as response:
            content = response.read()
            assert response.status == 200, content
        return time.perf_counter() - start


@contextmanager
def serving(flags: list[Any]) -> Iterator[Server]:
    command = [*FACTWISE, "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "serving on" in line)
            yield Server(int(re.search(r":(\d+) ", line)[1]), process)
        finally:
            process.kill()


def long_check(rows: list[Row]) -> dict[str, str]:
    """Premises make the document, and the hypotheses of some of them the response."""
    paragraphs, words = [], 0
    for row in rows:
        if words < DOCUMENT_WORDS:
            paragraphs.append(row["premise"])
            words += len(row["premise"].split())
    claims = rows[: len(paragraphs) : len(paragraphs) // RESPONSE_SENTENCES][:RESPONSE_SENTENCES]
    response = "\n\n".join(row["hypothesis"] for row in claims)
    return {"response": response, "sources": "\n\n".join(paragraphs)}


def fairness(server: Server, rows: list[Row]) -> dict[str, object]:
    small = cycle(rows[-100:])
    alone = [server.seconds_for("entail", next(small)) for _ in range(20)]
    with ThreadPoolExecutor(2) as clients:
        batch = clients.submit(server.seconds_for, "entail/batch", {"rows": rows[:BATCH_ROWS]})
        document = clients.submit(server.seconds_for, "check", long_check(rows))
        beside = []
        while not (batch.done() and document.done()):
            beside.append(server.seconds_for("entail", next(small)))
            time.sleep(SECONDS_BETWEEN_SMALL_ONES)
    return {
        "batch_seconds": batch.result(),
        "document_seconds": document.result(),
        "small_alone_seconds": median(alone),
        "small_beside_seconds": median(beside),
        "slowest_small_seconds": max(beside),
        "small_requests": len(beside),
        "slowest_small_to_long": max(beside) / max(batch.result(), document.result()),
    }


def stopping(server: Server, rows: list[Row]) -> dict[str, float]:
    body = {"rows": rows[:BATCH_ROWS], "facts": ["A thing is an object."], "explain": True}
    with closing(server.send("entail/batch", body)):
        time.sleep(HEAD_START_SECONDS)
    left = time.perf_counter()
    while server.usage.cpu_percent(IDLE_LOOK_SECONDS) > IDLE_PERCENT:
        pass
    idle = time.perf_counter() - IDLE_LOOK_SECONDS
    with closing(server.send("entail/batch", body)):
        time.sleep(HEAD_START_SECONDS)
        interrupted = time.perf_counter()
        server.process.send_signal(signal.SIGINT)
        server.process.wait()
    return {"seconds_to_idle": idle - left, "seconds_to_exit": time.perf_counter() - interrupted}


def throughput(server: Server, rows: list[Row]) -> dict[str, Any]:
    megabytes, start = [], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        for number, _ in enumerate(clients.map(server.seconds_for, cycle(["entail"]), rows), 1):
            if number % (len(rows) // ROUNDS) == 0:
                megabytes.append(server.usage.memory_info().rss / 1e6)
    rate = len(rows) / (time.perf_counter() - start)
    return {"rows_per_second": rate, "megabytes_by_round": megabytes}


def predict_rate(rows: list[Row], folder: Path, flags: list[Any]) -> float:
    """Without start-up, which a running server does not pay either."""
    one, whole = (
        measured([*FACTWISE, "predict", write_records(folder / "rows.jsonl", own), *flags])
        for own in (rows[:1], rows)
    )
    return len(rows) / (whole.seconds - one.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="nli")
    model = parser.parse_args().model
    pairs = examples("nli/mnli/dev_mismatched.jsonl.gz", 2 * BATCH_ROWS)
    rows = [{"premise": pair.premise, "hypothesis": pair.hypothesis} for pair in pairs]
    fresh = rows[BATCH_ROWS : BATCH_ROWS + REQUESTS]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--model", model, "--kb", Path(folder, "facts.db")]
        with serving(flags) as server:
            result = {
                **throughput(server, fresh),
                **fairness(server, rows),
                **stopping(server, rows),
            }
        peer = predict_rate(fresh, Path(folder), flags)
    ratio = result["rows_per_second"] / peer
    save(
        "server",
        {"model": Path(model).name, **result, "predict_rows_per_second": peer, "ratio": ratio},
    )


if __name__ == "__main__":
    main()
