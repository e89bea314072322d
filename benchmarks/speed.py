"""Speed, memory and size, beside the peers.

    python -m benchmarks.speed [PART...]

Parts that are not named keep their figures.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

from benchmarks import start_up, throughput
from benchmarks.common import RESULTS, save

PARTS: dict[str, Callable[[], dict[str, Any]]] = {
    "start": start_up.beside_a_script,
    "written": throughput.written,
    "mnli": throughput.mnli,
    "squad": throughput.squad,
    "check": throughput.check,
    "slim": start_up.slim_install,
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"no such part: {min(unknown)}; choose among {', '.join(PARTS)}")
    path = RESULTS / "speed.json"
    for name in sys.argv[1:] or PARTS:
        figures = PARTS[name]()
        save("speed", (json.loads(path.read_text()) if path.exists() else {}) | {name: figures})


if __name__ == "__main__":
    main()
