"""Table 3 as a picture."""

from pathlib import Path

from matplotlib.figure import Figure as Picture

from experiments.cells import DATA_NAMES, Column, Figure

_LINES = {
    "esim": ("ESIM", "#777777"),
    "esim-reading": ("+ reading", "#4477aa"),
    "esim-knowledge": ("+ reading + knowledge", "#228833"),
}


def draw_reductions(columns: dict[Column, dict[str, Figure]], path: Path) -> None:
    picture = Picture(figsize=(10, 5), layout="constrained")
    panels = picture.subplots(1, 2)
    for axes, data in zip(panels, ("snli", "mnli"), strict=True):
        for row, (label, colour) in _LINES.items():
            own = {
                column.size.replace("-", " / "): rows[row]
                for column, rows in columns.items()
                if column[:2] == ("table3", data) and row in rows
            }
            means, spreads, published = ([f[part] for f in own.values()] for part in range(3))
            axes.errorbar(
                list(own), means, spreads, color=colour, marker="o", capsize=3, label=label
            )
            axes.plot(list(own), published, color=colour, linestyle=":", marker="x")
        axes.set(
            title=f"{DATA_NAMES[data]} dev",
            xlabel="dimensions of the word vectors / training pairs",
            ylabel="accuracy, %",
        )
        axes.spines[["top", "right"]].set_visible(False)
    picture.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    picture.suptitle(
        "Entailment with little data and small word vectors\n"
        "Solid: ours, mean and standard deviation over seeds. Dotted: the paper, at width 300."
    )
    picture.savefig(path, dpi=100)
