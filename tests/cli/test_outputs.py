"""Where `predict` writes, and what it leaves when it ends early."""

import gzip
import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from factwise.runtime.threads import thread_count
from support import FACTWISE, PAIRS, write_rows

pytestmark = pytest.mark.skipif(os.name != "posix", reason="pipes and signals")


@pytest.fixture
def predict(cli, tiny_folders):
    return lambda *arguments: cli("predict", *arguments, "--model", tiny_folders["nli"])


@pytest.fixture
def rows(tmp_path):
    return write_rows(tmp_path / "rows.jsonl", PAIRS[:5])


def test_a_named_pipe_is_written_to(predict, rows, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_text)
        assert predict(rows, "-o", pipe).status == 0
    assert read.result() == predict(rows).out
    assert pipe.is_fifo()


def test_a_process_substitution_is_written_to(predict, rows):
    source, target = os.pipe()
    assert predict(rows, "-o", f"/dev/fd/{target}").status == 0
    os.close(target)
    with os.fdopen(source) as file:
        assert file.read() == predict(rows).out


def test_a_device_stays_a_device(predict, rows):
    terminal, device = os.openpty()
    assert predict(rows, "-o", os.ttyname(device)).status == 0
    assert b'"label"' in os.read(terminal, 100)
    assert Path(os.ttyname(device)).is_char_device()


def test_a_file_that_the_shell_opened_is_added_to(predict, rows, tmp_path):
    with (tmp_path / "log").open("a") as log:
        print("earlier", file=log, flush=True)
        predict(rows, "-o", f"/dev/fd/{log.fileno()}")
    assert (tmp_path / "log").read_text() == "earlier\n" + predict(rows).out


def test_the_rows_before_a_fault_of_the_file_are_kept(predict, tmp_path):
    numbered = [{**row, "id": number} for number, row in enumerate(PAIRS * 20)]
    packed = gzip.compress(write_rows(tmp_path / "rows.jsonl", numbered).read_bytes())
    (rows := tmp_path / "rows.jsonl.gz").write_bytes(packed[:-20])
    for name in ("out.jsonl", "out.partial-1.jsonl"):  # The second run keeps the first's output.
        error = predict(rows, "-o", tmp_path / "out.jsonl").error
        ids = [json.loads(line)["id"] for line in (tmp_path / name).read_text().splitlines()]
        assert len(ids) > 500
        assert ids == list(range(len(ids)))
        assert f"first {len(ids):,} rows" in error
        assert error.endswith(name)
    assert not list(tmp_path.glob(".*"))


def test_a_bad_byte_costs_no_row_before_it(predict, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", PAIRS * 10)
    rows.write_bytes(rows.read_bytes() + b'{"premise": "\x81\xff", "hypothesis": "a"}\n')
    assert "601" in predict(rows, "-o", tmp_path / "out").error
    assert (tmp_path / "out").read_text().count('"label"') == 600


def test_a_terminated_run_leaves_no_draft(tiny_folders, tmp_path):
    command = [*FACTWISE, "predict", "-", "-o", tmp_path / "out", "--model", tiny_folders["nli"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_threads_can_be_set(predict, rows, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert predict(rows, "--threads", 3).status == 0
    assert thread_count() == 3
    assert "--threads" in predict(rows, "--threads", 0).error
