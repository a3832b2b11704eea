"""The plot of some metrics against a threshold. It needs the `plot` extra."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from riskproof.messages.text import printable, shorten
from riskproof.results.reports.content import Curves

LINE_COLOURS = ("#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9")
"""They stay apart for colour-blind readers."""
PASSED_COLOUR = "#009e73"
LEGEND_COLUMNS = 5


def against_threshold(curves: Curves, title: str) -> Figure:
    """A line for each metric and its target, with the thresholds that passed shaded."""
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.add_subplot()
    for curve, colour in zip(curves.lines, LINE_COLOURS, strict=False):
        # Between two scores, a threshold flags what the higher one does.
        axes.step(curves.thresholds, curve.values, where="pre", color=colour, label=curve.name)
        if curve.target is not None:
            label = f"{curve.name} target"
            axes.axhline(curve.target, color=colour, linewidth=1, linestyle="--", label=label)
    for place, (low, high) in enumerate(curves.passed):
        axes.axvspan(low, high, color=PASSED_COLOUR, alpha=0.2, label=None if place else "passed")
    if curves.selected is not None:
        axes.axvline(curves.selected, color=PASSED_COLOUR, label=f"selected: {curves.selected!r}")
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("observed")
    axes.set_xlabel(printable(shorten(curves.axis, 100)), parse_math=False, usetex=False)
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(title, fontsize="medium", parse_math=False, usetex=False)
    figure.legend(loc="outside upper right", ncols=LEGEND_COLUMNS, frameon=False)
    return figure
