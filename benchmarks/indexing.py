"""What indexing and one claim cost, from 10,000 words of documents to 1,000,000."""

import argparse
import json
import resource
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from factwise import Checker, read_documents
from factwise.retrieval.index import index_of

_SIZES = (10_000, 100_000, 1_000_000)
_PARAGRAPHS_IN_A_FILE, _CLAIMS = 40, 20


def write_folder(paragraphs: list[str], words: int, folder: Path) -> Path:
    """Markdown files with headings. Each smaller folder is the start of a larger one."""
    folder.mkdir()
    for number, paragraph in enumerate(cycle(paragraphs)):
        with (folder / f"{number // _PARAGRAPHS_IN_A_FILE:04}.md").open("a") as file:
            file.write(f"## Part {number}\n\n{paragraph}\n\n")
        if (words := words - len(paragraph.split())) <= 0:
            break
    return folder


def costs(folder: Path, claims: list[str], model: str) -> dict[str, float]:
    """In CPU seconds. Run it in a process of its own, for the peak of memory."""
    index_of("The first search loads the dictionary.").search("dictionary")
    start = time.process_time()
    sources = read_documents(folder)
    read = time.process_time()
    index_of(sources).search("index")
    found = {
        "read_seconds": read - start,
        "read_and_index_seconds": time.process_time() - start,
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
    }
    if not claims:
        return found
    checker = Checker.load(model)
    checker.check(claims[0], sources)
    start = time.process_time()
    for claim in claims[1:]:
        checker.check(claim, sources)
    return found | {"claim_seconds": (time.process_time() - start) / len(claims[1:])}


def main() -> None:
    from benchmarks.common import examples, measured, save
    from factwise.text.sentences import sentences

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="nli")
    model = parser.parse_args().model
    questions = examples("qa/squad/train.json.gz")
    paragraphs = list(dict.fromkeys(question.documents[0].text() for question in questions))
    # Every folder holds the first half of these. The rest it lacks, and they cost the most.
    chosen = [*paragraphs[: _CLAIMS // 2 + 1], *paragraphs[-_CLAIMS // 2 :]]
    claims = [text[: sentences(text)[0].end] for text in chosen]
    sizes: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as work:
        for words in _SIZES:
            folder = write_folder(paragraphs, words, Path(work, str(words)))
            # A cold cache of documents, beside the usual one of models.
            for path in folder.iterdir():
                path.write_text(f"{path.read_text()}<!-- {folder} -->\n")

            def run(own: list[str], folder: Path = folder) -> dict[str, float]:
                command = [sys.executable, "-m", __spec__.name, "--child", folder, model, *own]
                return dict(json.loads(measured(command).output))

            first, later = run([]), run([] if words == _SIZES[1] else claims)
            sizes[str(words)] = later | first | {"later_seconds": later["read_and_index_seconds"]}
    small, middle, large = sizes.values()
    ratios = {
        "claim_ratio": large["claim_seconds"] / small["claim_seconds"],
        "index_ratio": large["read_and_index_seconds"] / middle["read_and_index_seconds"],
    }
    save("indexing", {"model": Path(model).name, "words": sizes, **ratios})


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        print(json.dumps(costs(Path(sys.argv[2]), sys.argv[4:], sys.argv[3])))
    else:
        main()
