"""Plots, as SVG."""

import io
import warnings

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqcycles import paths
from pqcycles.progress import printable
from pqcycles.render.runs import NOISY, UNIT_WORDS, spell
from pqcycles.results.schema import Row, Run

COLUMNS = 2
BAR_INCHES = 0.26


def draw_op(
    axes: Axes, rows: list[Row], colours: dict[str, str], unit_words: tuple[str, str]
) -> None:
    """A bar from zero for each row, grouped by scheme, with its interval."""
    drawn = [(row, row.figures) for row in rows if row.figures]
    longest = max(max(figures.value, figures.ci_high) for _, figures in drawn)
    scale = 1000 if longest >= 10_000 else 1
    places: dict[str, list[float]] = {}
    for index, (row, figures) in enumerate(drawn):
        places.setdefault(row.scheme, [])
        place = index + 0.5 * len(places)
        places[row.scheme].append(place)
        value, low, high = (x / scale for x in (figures.value, figures.ci_low, figures.ci_high))
        axes.barh(
            place, value, 0.86, color=colours[row.variant], alpha=1 if figures.quiet else 0.45
        )
        axes.plot([low, high], [place, place], color="black", linewidth=1.2)
        label = f"{'' if figures.quiet else NOISY}{spell(value)}  {printable(row.variant)}"
        axes.annotate(label, (max(high, 0), place), (4, 0), textcoords="offset points", va="center")
    axes.set_yticks([sum(p) / len(p) for p in places.values()], map(printable, places))
    axes.invert_yaxis()
    axes.set_xlim(0, max(longest / scale * 1.35, 1))
    axes.set_title(printable(rows[0].op))
    axes.set_xlabel(f"{drawn[0][1].statistic}, in {unit_words[scale > 1]}")


def cost_plot(run: Run) -> str | None:
    """One panel for each op. None if the run has no figures."""
    by_op: dict[str, list[Row]] = {}
    for row in (row for row in run.rows if row.figures):
        by_op.setdefault(row.op, []).append(row)
    if not by_op:
        return None
    variants = dict.fromkeys(row.variant for rows in by_op.values() for row in rows)
    colours = {variant: f"C{i}" for i, variant in enumerate(variants)}
    lines = -(-len(by_op) // COLUMNS)
    height = lines * (1.1 + BAR_INCHES * max(map(len, by_op.values())))
    svg = io.StringIO()
    with (
        matplotlib.style.context(paths.DATA / "report" / "plot.mplstyle"),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", UserWarning)  # about glyphs, which the browser supplies
        figure = Figure(figsize=(9, height), layout="constrained")
        for index, rows in enumerate(by_op.values(), 1):
            axes = figure.add_subplot(lines, min(COLUMNS, len(by_op)), index)
            draw_op(axes, rows, colours, UNIT_WORDS[run.settings.unit])
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    return svg.getvalue()[svg.getvalue().index("<svg") :]
