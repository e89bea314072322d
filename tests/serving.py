"""A real server in a process of its own, on loopback."""

import re
import subprocess
from contextlib import contextmanager

from support import FACTWISE


@contextmanager
def served(*flags):
    command = [*FACTWISE, "serve", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "factwise:" in line)
            yield re.search(r"http://\S+", line)[0], process
        finally:
            process.kill()
