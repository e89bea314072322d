"""Tables and plots from the result files: the small profile's go into the docs."""

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments.cells import DATA_NAMES, Column, Figure, cells, finished
from experiments.plan import FOLDER, Run, runs
from experiments.plots import draw_reductions
from factwise.analysis.plots import draw_analysis
from factwise.files.atomic import atomic_text

PAGE = FOLDER.parent / "docs/experiments.md"
MARKER = "<!-- `python -m experiments.report small` writes all that follows. -->\n"
TITLES = {
    "table1": "Table 1: question answering, F1",
    "table2": "Table 2: entailment, accuracy",
    "table3": "Table 3: less data and smaller vectors, accuracy",
}
# For each claim, the rows whose difference it says is above zero.
CLAIMS = {
    "Reading helps": [("reading", "liq"), ("bilstm-reading", "bilstm"), ("esim-reading", "esim")],
    "Knowledge adds to reading": [
        ("knowledge-20", "reading"),
        ("knowledge-50", "reading"),
        ("bilstm-knowledge", "bilstm-reading"),
        ("esim-knowledge", "esim-reading"),
    ],
    "A second layer does not explain the gain": [("reading", "liq-two-layers")],
}
Columns = dict[Column, dict[str, Figure]]
Results = list[tuple[Run, dict[str, Any]]]


def table(title: str, header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    body = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    return f"### {title}\n\n{body}" if rows else ""


def shown(figure: Figure | None, sign: str = "") -> str:
    if figure is None:
        return "not run"
    theirs = "" if math.isnan(figure.published) else f" ({figure.published:{sign}.1f})"
    return f"{figure.mean:{sign}.1f} ± {figure.spread:.1f}{theirs}"


def score_tables(columns: Columns) -> Iterator[str]:
    for name, title in TITLES.items():
        own = {column: rows for column, rows in columns.items() if column.table == name}
        names = dict.fromkeys(row for rows in own.values() for row in rows)
        lines = [[row, *(shown(rows.get(row)) for rows in own.values())] for row in names]
        yield table(title, ["model", *own], lines)


def claim_tables(columns: Columns) -> Iterator[str]:
    for claim, pairs in CLAIMS.items():
        lines = []
        for column, rows in columns.items():
            for better, worse in pairs:
                if better in rows and worse in rows:
                    gain = rows[better] - rows[worse]
                    verdict = "yes" if gain.mean > 0 else "no"
                    clear = verdict if abs(gain.mean) > gain.spread else "within the spread"
                    lines.append([column, f"{better} over {worse}", shown(gain, "+"), clear])
        yield table(claim, ["data", "models", "gain", "holds"], lines)


def title_of(run: Run) -> str:
    task_model = {"esim": "ESIM", "bilstm": "BiLSTM"}.get(run.settings.get("task_model", ""))
    return f"{DATA_NAMES[run.data]}, {task_model or 'BiLSTM'} with knowledge"


def analysis_tables(analyses: dict[str, Any]) -> Iterator[str]:
    def change(trial: dict[str, Any]) -> str:
        low, high = trial["interval"]
        rows = trial["affected"]
        return f"{trial['change_on_affected']:+.1f} ({low:+.1f} to {high:+.1f}), {rows:,} rows"

    lines = [
        [title, change(own["withheld"]), change(own["swapped"]), own["flipped"]]
        for title, own in analyses.items()
    ]
    header = ["model", "withheld, affected rows", "swapped, affected rows", "predictions flipped"]
    yield table("Knowledge withheld, and synonym swapped with antonym", header, lines)
    flips = [
        [
            title,
            flip["premise"],
            flip["hypothesis"],
            f"{'; '.join(flip['facts'])} → {flip['prediction']}",
            f"{'; '.join(flip['swapped_facts'])} → {flip['swapped_prediction']}",
        ]
        for title, own in analyses.items()
        for flip in own["flips"][:2]
        if "premise" in flip
    ]
    header = ["model", "premise", "hypothesis", "as stored", "swapped"]
    yield table("Table 4: the shortest flipped predictions", header, flips)


def breaking_table(results: Results) -> str:
    lines = [
        [run.row, *(f"{value:.1f}" for value in (own["accuracy"], *own["recall"].values()))]
        for run, result in results
        for name, own in result["measured"].items()
        if "breaking_nli" in name and run.seed == 0
    ]
    header = ["trained on SNLI", "accuracy", "entailment", "neutral", "contradiction"]
    return table("Breaking NLI: accuracy, and recall by class", header, lines)


def report(profile: str, folder: Path) -> str:
    """The tables as Markdown. The pictures that it links to are drawn into `folder`/images."""
    columns, results = cells(profile), finished(profile)
    analyses = {title_of(run): own["analysis"] for run, own in results if "analysis" in own}
    (images := folder / "images").mkdir(parents=True, exist_ok=True)
    parts = [f"{len(results)} of {len(list(runs(profile)))} runs have a result file.\n"]
    parts += [*claim_tables(columns), *score_tables(columns)]
    if any(column.table == "table3" for column in columns):
        draw_reductions(columns, images / "reductions.png")
        parts.append("![Table 3 as lines](images/reductions.png)\n")
    parts += [breaking_table(results), *analysis_tables(analyses)]
    for number, (title, analysis) in enumerate(analyses.items(), start=1):
        draw_analysis({title: analysis}, images / f"relations-{number}.png")
        parts.append(f"![Each relation left out: {title}](images/relations-{number}.png)\n")
    return "\n".join(filter(None, parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", choices=["small", "paper"])
    profile = parser.parse_args().profile
    page = PAGE if profile == "small" else FOLDER / "results/paper/report.md"
    head = PAGE.read_text().partition(MARKER)[0] + MARKER if page == PAGE else "# Results\n"
    text = f"{head}\n{report(profile, page.parent)}"
    with atomic_text(page) as file:
        file.write(text)
    print(f"wrote {page}")


if __name__ == "__main__":
    main()
