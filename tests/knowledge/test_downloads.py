import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

# Its digest is in the tests' ids, on which all workers must agree.
DUMP = gzip.compress(b"/a/[]\t/r/IsA\t/c/en/wug\t/c/en/bird\t{}\n", mtime=0)
CHECKSUM = hashlib.sha256(DUMP).hexdigest()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(DUMP)))
        self.end_headers()
        self.wfile.write(DUMP[:9] if self.path == "/cut" else DUMP)

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def call(path, checksum):
            url = f"http://127.0.0.1:{server.server_port}{path}"
            ran = cli(
                "kb", "fetch", tmp_path / "kb.db", "conceptnet", "--url", url, "--sha256", checksum
            )
            return ran, server.requests

        yield call
        server.shutdown()


def test_a_dump_is_downloaded_once_and_imported(fetch):
    assert fetch("/dump", CHECKSUM)[0].out.startswith("1 added")
    again, requests = fetch("/dump", CHECKSUM)
    assert (again.out, requests) == ("0 added, 1 already present, 0 skipped\n", 1)


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [
        ("/dump", "0" * 64, "SHA-256"),
        ("/cut", CHECKSUM, "cut off"),
        ("/missing", CHECKSUM, "Not Found"),
    ],
)
def test_a_bad_download_leaves_no_file(fetch, tmp_path, path, checksum, cause):
    assert cause in fetch(path, checksum)[0].error
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
