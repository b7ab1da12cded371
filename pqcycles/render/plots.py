"""Plots, as SVG."""

import io
import warnings
from collections.abc import Callable

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqcycles import paths
from pqcycles.progress import printable
from pqcycles.render import sizes
from pqcycles.render.runs import NOISY, UNIT_WORDS, scheme_label, spell
from pqcycles.results.schema import Row, Run

COLUMNS = 2
BAR_INCHES = 0.26
WIDEST_LINEAR_RANGE = 40


def as_svg(height: float, draw: Callable[[Figure], None]) -> str:
    svg = io.StringIO()
    with (
        matplotlib.style.context(paths.DATA / "report" / "plot.mplstyle"),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", UserWarning)  # about glyphs, which the browser supplies
        draw(figure := Figure(figsize=(9, height), layout="constrained"))
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    return svg.getvalue()[svg.getvalue().index("<svg") :]


def logarithmic_axis(axes: Axes, least: float, most: float, room: float) -> None:
    """`room` is for labels, as a share of the values' span."""
    axes.set_xscale("log")
    axes.set_xlim(least / 2, most * (2 * most / least) ** room)
    axes.xaxis.set_major_formatter(
        lambda x, _: f"{x:,.0f}" if 1 <= x < 1e5 else f"{x:.0e}".replace("e+0", "e")
    )
    axes.minorticks_off()


def draw_op(axes: Axes, run: Run, rows: list[Row], colours: dict[str, str]) -> None:
    """A bar from zero for each row, or a dot on a log scale where bars would hide the small."""
    drawn = [(row, row.figures) for row in rows if row.figures]
    least = min(figures.value for _, figures in drawn)
    longest = max(max(figures.value, figures.ci_high or 0) for _, figures in drawn)
    scale, dots = 1000 if longest >= 10_000 else 1, 0 < least * WIDEST_LINEAR_RANGE < longest
    places: dict[str, list[float]] = {}
    for index, (row, figures) in enumerate(drawn):
        own = places.setdefault(printable(scheme_label(run, row.scheme)), [])
        own.append(place := index + 0.5 * len(places))
        ends = figures.interval or (figures.value, figures.value)
        value, low, high = (x / scale for x in (figures.value, *ends))
        colour, alpha = colours[row.variant], 0.45 if figures.noisy else 1
        if dots:
            axes.axhline(place, color="0.9", linewidth=0.6, zorder=0)
            axes.plot(value, place, "o", color=colour, alpha=alpha, markersize=8)
        else:
            axes.barh(place, value, 0.86, color=colour, alpha=alpha)
        axes.plot([low, high], [place, place], color="black", linewidth=1.2)
        label = f"{NOISY * figures.noisy}{spell(value)}  {printable(row.variant)}"
        axes.annotate(label, (max(high, 0), place), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks([sum(p) / len(p) for p in places.values()], places)
    axes.set_ylim(len(drawn) + 0.5 * len(places) - 0.2, -0.3)
    if dots:
        logarithmic_axis(axes, least / scale, longest / scale, 0.5)
    else:
        axes.set_xlim(0, max(longest / scale * 1.4, 1))
    axes.set_title(printable(rows[0].op))
    statistics = " or ".join(dict.fromkeys(figures.statistic for _, figures in drawn))
    unit = UNIT_WORDS[run.settings.unit][scale > 1]
    axes.set_xlabel(f"{statistics}, in {unit}" + "\n(log scale)" * dots)


def cost_plot(run: Run) -> str | None:
    """One panel for each op. None if the run has no figures."""
    by_op: dict[str, list[Row]] = {}
    for row in (row for row in run.rows if row.figures):
        by_op.setdefault(row.op, []).append(row)
    if not by_op:
        return None
    variants = dict.fromkeys(row.variant for rows in by_op.values() for row in rows)
    colours = {variant: f"C{i}" for i, variant in enumerate(variants)}
    panels = list(by_op.values())
    lines = (panels[i : i + COLUMNS] for i in range(0, len(panels), COLUMNS))
    heights = [BAR_INCHES * (0.5 + max(map(len, line))) for line in lines]

    def draw(figure: Figure) -> None:
        grid = figure.add_gridspec(len(heights), min(COLUMNS, len(panels)), height_ratios=heights)
        for index, rows in enumerate(panels):
            draw_op(figure.add_subplot(grid[index]), run, rows, colours)

    return as_svg(sum(heights) + len(heights), draw)


def size_plot(run: Run) -> str | None:
    if not (found := sizes.measured(run)):
        return None
    series: dict[str, list[float]] = {
        "public key": [max(own.public_key, 1) for _, own in found],
        "signature": [max(own.signature_mean, 1) for _, own in found],
    }

    def draw(figure: Figure) -> None:
        axes, places = figure.add_subplot(), range(len(found))
        for (name, values), marker in zip(series.items(), "so", strict=True):
            axes.plot(values, places, marker, label=name, markersize=7)
        axes.set_yticks(places, [printable(sizes.label(run, row)) for row, _ in found])
        axes.set_ylim(len(found) - 0.4, -0.6)
        axes.grid(axis="y", color="0.9")
        every = [value for values in series.values() for value in values]
        logarithmic_axis(axes, min(every), max(every), 0.05)
        axes.set_xlabel("bytes (log scale)")
        figure.legend(loc="outside upper center", ncols=2, frameon=False)

    return as_svg(1.2 + BAR_INCHES * len(found), draw)
