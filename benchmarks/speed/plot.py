"""Draws the comparison: a bar for each median, and a dot for each run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

OURS, OTHERS, INK = "#c2571a", "#b9b4aa", "#26221c"


def draw(panels: Mapping[str, Mapping[str, Sequence[float]]], path: Path) -> None:
    figure = Figure(figsize=(10, 2.4), dpi=120, layout="constrained")
    grid = figure.subplots(ncols=len(panels), sharey=True)
    for axes, (title, runs) in zip(grid, panels.items(), strict=True):
        for name, values in runs.items():
            middle = median(values)
            axes.barh(name, middle, height=0.6, color=OURS if name == "Serai" else OTHERS)
            axes.plot(values, [name] * len(values), ".", color=INK, markersize=4)
            label = f"{middle:,.0f}" if middle >= 10 else f"{middle:.1f}"
            axes.annotate(label, (max(values), name), (6, -3), textcoords="offset points")
        axes.set_title(title, loc="left", fontsize=10)
        axes.margins(x=0.2)
        axes.set_xticks([])
        axes.tick_params(left=False)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    grid[0].invert_yaxis()
    figure.savefig(path, metadata={"Software": None})
