"""What the benchmarks share: the data, measured processes, and result files."""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from factwise.artifacts.folder import find_model, read_config
from factwise.evaluation.metrics import score_of
from factwise.evaluation.readers.examples import labelled_examples
from factwise.files.atomic import atomic_text
from factwise.files.lines import read_lines
from factwise.pipelines.runs import PREDICTORS, AnyPredictor, results

RESULTS = Path(__file__).with_name("results")
FACTWISE = [sys.executable, "-m", "factwise"]
_CPU_INFO = Path("/proc/cpuinfo")
_INSTRUCTIONS = ("amx_int8", "avx512_vnni", "avx_vnni", "avx512f", "avx2")

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def data(name: str) -> Path:
    if not (folder := os.environ.get("FACTWISE_DATA")):
        sys.exit("set FACTWISE_DATA to the data folder; docs/development.md gives its layout")
    return Path(folder, name)


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(path)]


def write_records(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
    return path


def examples(name: str, count: int | None = None) -> list[Any]:
    """A file's examples, or a fixed sample of them."""
    found = labelled_examples(data(name), Counter(), lambda _: None)
    return Random(0).sample(found, count) if count and count < len(found) else found


def scores(predictor: AnyPredictor, rows: Iterable[Any]) -> list[float]:
    """Each row's accuracy or F1, in percent."""
    return [score_of(row, result) for row, result in results(predictor, rows)]


def mean_score(predictor: AnyPredictor, rows: Iterable[Any]) -> float:
    return fmean(scores(predictor, rows))


def chosen_model(description: str | None) -> tuple[str, str, AnyPredictor]:
    """From the command's arguments: a name for result files, the task, and the model."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", help="a shipped model's name, or a model folder")
    parser.add_argument("--exact", action="store_true")
    arguments = parser.parse_args()
    task = read_config(find_model(arguments.model)).task
    name = Path(arguments.model).name + "-exact" * arguments.exact
    return name, task, PREDICTORS[task].load(arguments.model, exact=arguments.exact)


def measured(command: Sequence[object], **environment: str) -> Measured:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)],
        capture_output=True,
        text=True,
        env={**os.environ, **environment},
    )
    if done.returncode:
        sys.exit(done.stderr)
    *lines, kibibytes = done.stdout.splitlines()
    return Measured(time.perf_counter() - start, int(kibibytes) * 1024 / 1e6, "\n".join(lines))


def hardware() -> str:
    """The processor, and the widest of its instructions that int8 products use."""
    lines = _CPU_INFO.read_text().splitlines() if _CPU_INFO.exists() else []
    fields = {name.strip(): value.strip() for name, _, value in (n.partition(":") for n in lines)}
    widest = [name.upper() for name in _INSTRUCTIONS if name in fields.get("flags", "").split()]
    processor = fields.get("model name", platform.machine())
    return ", ".join([processor, f"{os.cpu_count()} cores", *widest[:1]])


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: rounded(own) for name, own in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 3) if isinstance(value, float) else value


def save(name: str, result: dict[str, Any], folder: Path = RESULTS) -> None:
    text = json.dumps(rounded({**result, "hardware": hardware()}), indent=1)
    with atomic_text(folder / f"{name}.json") as file:
        print(text, file=file)
    print(text)
