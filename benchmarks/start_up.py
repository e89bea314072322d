"""What one command costs: its time beside a script with the peer, and the slim install."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.ablation import STOCK
from benchmarks.common import FACTWISE, measured

ROOT = Path(__file__).parents[1]
ROUNDS = 3
_PAIR = ("Hermes crashed last night.", "The billing service crashed.")
_ENTAIL = ["entail", *_PAIR, "--fact", "Hermes is our name for the billing service."]
_PEER = "from sentence_transformers import CrossEncoder as C; C({!r}, revision={!r}).predict([{}])"


def beside_a_script() -> dict[str, Any]:
    """The systems take turns. All are offline, so that no time holds calls to the hub."""
    peer = [sys.executable, "-c", _PEER.format(*STOCK["xsmall"], _PAIR)]
    commands = {
        "peer": peer,
        "first": [*FACTWISE, *_ENTAIL],
        "warm": [*FACTWISE, *_ENTAIL],
        "nli-lite": [*FACTWISE, *_ENTAIL, "--model", "nli-lite"],
        "help": [*FACTWISE, "--help"],
    }
    for command in commands.values():  # This downloads, and fills Python's own caches.
        measured(command)
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as empty:
            for name, command in commands.items():
                cache = {"FACTWISE_CACHE": empty} if name in ("first", "warm") else {}
                seconds[name].append(measured(command, HF_HUB_OFFLINE="1", **cache).seconds)
    return {
        name: {"seconds": median(own), "ratio": median(own) / median(seconds["peer"])}
        for name, own in seconds.items()
    }


def slim_install() -> dict[str, float]:
    """As `docs/speed.md` describes it, from a wheel, in a new environment."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "env/bin/python"

        def call(*command: object) -> str:
            return subprocess.check_output(list(map(str, command)), cwd=folder, text=True)

        call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT)
        call(sys.executable, "-m", "venv", "env")
        pip = [python, "-I", "-m", "pip", "install", "--quiet", "--no-compile"]
        call(*pip, "--no-deps", *folder.glob("*.whl"))
        (folder / "slim.txt").write_text(call(python, "-I", "-m", "factwise.slim"))
        call(*pip, "--no-warn-conflicts", "--requirement", "slim.txt")
        entail, cache = [python, "-I", "-m", "factwise", *_ENTAIL], str(folder / "cache")
        first, warm = (measured(entail, FACTWISE_CACHE=cache).megabytes for _ in range(2))
        return {
            "megabytes": _megabytes(folder / "env"),
            "first_peak_megabytes": first,
            "warm_peak_megabytes": warm,
            "cache_megabytes": _megabytes(folder / "cache"),
        }


def _megabytes(folder: Path) -> float:
    """On the disk."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6
