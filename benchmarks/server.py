"""The server under 16 clients on loopback, beside `predict` on the same rows."""

import json
import re
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.common import FACTWISE, examples, measured, save, write_records

CLIENTS, REQUESTS, ROUNDS = 16, 5_000, 5


def predict_rate(rows: list[dict[str, str]], folder: Path, kb: Path) -> float:
    """Without start-up, which a running server does not pay either."""
    one, whole = (
        measured([*FACTWISE, "predict", write_records(folder / "rows.jsonl", own), "--kb", kb])
        for own in (rows[:1], rows)
    )
    return len(rows) / (whole.seconds - one.seconds)


def load(port: int, rows: list[dict[str, str]], process: psutil.Process) -> dict[str, object]:
    local = threading.local()

    def status(row: dict[str, str]) -> int:
        if not hasattr(local, "connection"):
            local.connection = HTTPConnection("127.0.0.1", port)
        body = json.dumps(row).encode()
        local.connection.request("POST", "/v1/entail", body, {"Content-Type": "application/json"})
        with local.connection.getresponse() as response:
            response.read()
            return response.status

    errors, megabytes, start = 0, [], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        for number, code in enumerate(clients.map(status, rows), start=1):
            errors += code != 200
            if number % (len(rows) // ROUNDS) == 0:
                megabytes.append(process.memory_info().rss / 1e6)
    rate = len(rows) / (time.perf_counter() - start)
    return {"rows_per_second": rate, "errors": errors, "megabytes_by_round": megabytes}


def main() -> None:
    pairs = examples("nli/mnli/dev_mismatched.jsonl.gz", REQUESTS)
    rows = [{"premise": pair.premise, "hypothesis": pair.hypothesis} for pair in pairs]
    with tempfile.TemporaryDirectory() as folder:
        kb = Path(folder, "facts.db")
        command = [*FACTWISE, "serve", "--port", "0", "--model", "nli", "--kb", kb]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                line = next(line for line in server.stderr if "serving on" in line)
                result = load(int(re.search(r":(\d+) ", line)[1]), rows, psutil.Process(server.pid))
            finally:
                server.terminate()
        peer = predict_rate(rows, Path(folder), kb)
    save(
        "server",
        {**result, "predict_rows_per_second": peer, "ratio": result["rows_per_second"] / peer},
    )


if __name__ == "__main__":
    main()
