"""The analyses as bars, like the paper's Figure 2."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from factwise.errors import file_error, needs_extra
from factwise.files.atomic import atomic_path

MOST_RELATIONS = 10
_FORMATS = (".png", ".svg", ".pdf")


def check_drawable(path: Path) -> None:
    """Fail before the work, not after it."""
    with needs_extra("plotting"):
        import matplotlib  # noqa: F401
    if path.suffix.lower() not in _FORMATS:
        raise file_error(path, f"a plot's name must end in {', '.join(_FORMATS)}")


def draw_analysis(results: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    """One panel for each result of `analyse`, under its title."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    # Names come from users' files, and "$" in one is no formula.
    with rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        bars = 2 + min(MOST_RELATIONS, max(len(own["relations"]) for own in results.values()))
        figure = Figure(figsize=(7.5 * len(results), 2 + 0.42 * bars), layout="constrained")
        panels = figure.subplots(1, len(results), squeeze=False)[0]
        for axes, (title, result) in zip(panels, results.items(), strict=True):
            _draw_panel(axes, title, result)
        figure.legend(
            *panels[0].get_legend_handles_labels(),
            loc="outside lower center",
            ncols=2,
            frameon=False,
        )
        with atomic_path(path) as draft:
            figure.savefig(draft, format=path.suffix.lower()[1:], dpi=110)


def _draw_panel(axes: Any, title: str, result: Mapping[str, Any]) -> None:
    relations = list(result["relations"].items())
    trials = [("all facts withheld", result["withheld"]), ("synonym ↔ antonym", result["swapped"])]
    trials += [(f"without {name}", trial) for name, trial in relations[:MOST_RELATIONS]]
    places = range(len(trials))
    on_affected = [trial["change_on_affected"] or 0 for _, trial in trials]
    axes.barh(
        [p - 0.2 for p in places],
        [t["change"] for _, t in trials],
        0.38,
        color="#4477aa",
        label="over all rows",
    )
    label = "over the affected rows, with 95% interval"
    axes.barh([p + 0.2 for p in places], on_affected, 0.38, color="#66bb88", label=label)
    for place, (_, trial) in enumerate(trials):
        if trial["interval"]:
            axes.plot(trial["interval"], [place + 0.2] * 2, color="#222222", linewidth=1)
    axes.set_yticks(places, [f"{name} ({trial['affected']:,} rows)" for name, trial in trials])
    axes.invert_yaxis()
    axes.axvline(0, color="#222222", linewidth=0.8)
    measure = result["measure"].replace("f1", "F1")
    axes.set_xlabel(f"change in {measure}, in points (left is worse)")
    cut = f"; {MOST_RELATIONS} commonest relations" if len(relations) > MOST_RELATIONS else ""
    axes.set_title(
        f"{title}\n{measure} {result['score']:.1f} on {result['rows']:,} rows{cut}", fontsize=11
    )
