"""How memory grows with the rows to predict, and time with a document's length."""

import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import FACTWISE, data, examples, measured, records, save, write_records
from factwise import Answerer


def predict_memory(folder: Path) -> dict[str, float]:
    rows = records(data("nli/snli/train.jsonl.gz"))
    peaks = {}
    for count in (10_000, 100_000):
        path = write_records(folder / "rows.jsonl", islice(cycle(rows), count))
        command = [*FACTWISE, "predict", path, "--model", "nli-lite", "-o", folder / "out.jsonl"]
        peaks[f"megabytes_{count}"] = measured(command).megabytes
    return peaks


def default_models_memory(folder: Path) -> dict[str, float]:
    """On rows with facts. The first run of each starts with an empty cache."""
    peaks = {}
    for task in ("nli", "qa"):
        path = write_records(folder / "rows.jsonl", records(data(f"facts/{task}.jsonl"))[:100])
        for name, flags in (("first", []), ("later", []), ("exact", ["--exact"])):
            command = [*FACTWISE, "predict", path, "-o", folder / "out.jsonl", *flags]
            peaks[f"{task}_{name}"] = measured(command, FACTWISE_CACHE=str(folder)).megabytes
    return peaks


def document_time() -> dict[str, float]:
    questions = examples("qa/squad/dev.json.gz")
    words = " ".join(dict.fromkeys(question.documents[0].text() for question in questions)).split()
    answerer, seconds = Answerer.load("qa-lite"), {}
    for count in (1_000, 20_000, 200_000):  # The first warms up.
        start = time.process_time()
        answerer.predict(questions[0].question, " ".join(words[:count]))
        seconds[count] = time.process_time() - start
    return {"seconds_20000": seconds[20_000], "ratio": seconds[200_000] / seconds[20_000]}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        result = {
            "predict": predict_memory(Path(folder)),
            "default_models_megabytes": default_models_memory(Path(folder)),
            "document": document_time(),
        }
    save("growth", result)


if __name__ == "__main__":
    main()
