"""Real servers on loopback: the command, an application in a thread, and a reverse proxy."""

import re
import signal
import subprocess
import threading
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import FACTWISE

HOME = "http://127.0.0.1:8000"
PAIR = {"premise": "A zorble fell.", "hypothesis": "A hat fell."}


@contextmanager
def served(*flags):
    command = [*FACTWISE, "serve", "--port", "0", *map(str, flags)]
    # A shell's background job ignores Ctrl-C, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            line = next(line for line in process.stderr if "factwise:" in line)
            assert "serving on" in line, line
            yield re.search(r"http://\S+", line)[0], process
        finally:
            process.kill()


@contextmanager
def in_thread(app):
    import uvicorn

    from factwise.web.server import listen

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", lifespan="off"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = server.force_exit = True
            thread.join(30)


class Proxy(ThreadingHTTPServer):
    """Passes `/tools/...` on to `upstream`, under the client's Host or the upstream's own."""

    upstream = None

    def __init__(self, *, keeps_host):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.keeps_host = keeps_host
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        upstream = self.server.upstream.removeprefix("http://")
        headers = {name.lower(): value for name, value in self.headers.items()}
        headers |= {"x-forwarded-for": "127.0.0.1", "x-forwarded-host": headers["host"]}
        headers["host"] = headers["host"] if self.server.keeps_host else upstream
        body = self.rfile.read(int(headers.get("content-length", 0)))
        with closing(HTTPConnection(upstream, timeout=60)) as connection:
            connection.request(self.command, self.path.removeprefix("/tools"), body, headers)
            reply = connection.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())

    do_GET = do_POST = do_PATCH = do_DELETE = forward  # noqa: N815


def routes(app):
    paths = app.openapi()["paths"]
    return [(method, path, about) for path in paths for method, about in paths[path].items()]
