"""Train and measure every run of a profile. Finished runs are skipped, and a killed one resumes."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.common import save
from experiments.plan import FOLDER, Run, expanded, runs
from factwise.analysis.ablations import analyse
from factwise.analysis.intervals import interval_of_mean
from factwise.artifacts.folder import RECORD_FILE, read_config
from factwise.errors import FactwiseError
from factwise.evaluation.metrics import report, score_of
from factwise.evaluation.readers.examples import labelled_examples
from factwise.pipelines.runs import PREDICTORS, AnyPredictor, results, task_of
from factwise.training.loop import Listener
from factwise.training.run import train

ANALYSED = ("table1_squad_knowledge-20_seed0", "table2_mnli_*-knowledge_seed0")
ANALYSED_ROWS = 3_000
FLIPS_KEPT = 5


def read(name: str) -> list[Any]:
    return labelled_examples(Path(expanded(name)), Counter(), print)


def measure(predictor: AnyPredictor, examples: list[Any]) -> dict[str, Any]:
    scored = list(results(predictor, examples))
    scores = [score_of(example, result) for example, result in scored]
    figures = report(task_of(examples[0]), scored)
    figures.pop("confusion", None)
    return {"score": fmean(scores), "interval": interval_of_mean(scores), **figures}


def carry_out(run: Run) -> None:
    config = run.config()
    commit = subprocess.run(
        ["git", "rev-parse", "--short", "HEAD"], cwd=FOLDER, capture_output=True, text=True
    ).stdout.strip()
    if not (config.output / RECORD_FILE).exists():
        train(config, Listener(print))
    predictor = PREDICTORS[read_config(config.output).task].load(config.output)
    result = {
        "run": run.name,
        "commit": commit,
        **json.loads((config.output / RECORD_FILE).read_text()),
        "measured": {
            name.removeprefix("$FACTWISE_DATA/"): measure(predictor, read(name))
            for name in run.measure
        },
    }
    if any(fnmatch(run.name, pattern) for pattern in ANALYSED):
        examples = read(run.measure[0])
        analysis = analyse(predictor, Random(0).sample(examples, min(len(examples), ANALYSED_ROWS)))
        flips = sorted(analysis["flips"], key=lambda flip: len(str(flip)))
        result["analysis"] = {**analysis, "flipped": len(flips), "flips": flips[:FLIPS_KEPT]}
    save(run.name, result, run.result.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", choices=["small", "paper"])
    parser.add_argument("pattern", nargs="?", default="*", help="such as 'table3_snli_*'")
    parser.add_argument("--list", action="store_true", help="only print what is left to run")
    arguments = parser.parse_args()
    if not (chosen := [r for r in runs(arguments.profile) if fnmatch(r.name, arguments.pattern)]):
        sys.exit(f"no run matches {arguments.pattern!r}; see --list")
    for run in chosen:
        if not run.result.exists():
            print(run.name, flush=True)
            if not arguments.list:
                carry_out(run)


if __name__ == "__main__":
    try:
        main()
    except FactwiseError as error:
        sys.exit(str(error))
