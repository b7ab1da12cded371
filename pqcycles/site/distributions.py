"""The section on how each op's samples are spread."""

from statistics import quantiles

from pqcycles.render.runs import scheme_label
from pqcycles.results.schema import Figures, Row
from pqcycles.site import marks
from pqcycles.site.blocks import Block, Fold, Gallery, Plot, portions
from pqcycles.site.panels import TAIL_PERCENT, Histogram, histograms
from pqcycles.site.setups import Setup, newest_figures

FEWEST_SAMPLES = 4
PANELS, LARGE_PANELS = 24, 6
WIDE_SPREAD = 1.25  # the upper quartile over the lower

KEY = (
    "Each panel has its own axis, and a triangle under the figure that is reported. "
    f"A grey bar at the right gathers the slowest samples, at most {TAIL_PERCENT}%."
)
STEPS = (
    "These signing times vary most. Where signing is a rejection loop, as in Dilithium and "
    "ML-DSA, each peak is one more attempt. Heights are shares of the saved samples. "
)


def varies_widely(row: Row, figures: Figures) -> bool:
    if row.op != "sign" or figures.statistic != "mean" or len(figures.samples) < 16:
        return False
    lower, _, upper = quantiles(figures.samples)
    return upper > WIDE_SPREAD * lower


def distributions(setup: Setup, plotted: bool) -> list[Block]:
    run = setup.benchmarks if setup.benchmarks.rows else newest_figures(setup.runs)
    found = [
        (row, figures)
        for row, figures in marks.with_figures(run.rows)
        if len(figures.samples) >= FEWEST_SAMPLES and row.op != "empty"
    ]
    if not (found and plotted):
        return []

    def plots(title: str, chosen: list[tuple[Row, Figures]], large: bool = False) -> list[Plot]:
        made = []
        for part in portions(chosen, 3 if large else PANELS, 1 if large else 2):
            panels = []
            for row, figures in part:
                label = scheme_label(run, row.scheme) + f" {row.op}" * (
                    row.op not in marks.OP_TITLES
                )
                dot = marks.cost_dot(row.variant, figures)
                panels.append(Histogram(label, dot, figures.samples))
            legend = marks.legend_of(setup, title, [panel.dot for panel in panels])
            sheet = histograms(
                legend, panels, f"{marks.unit_words(run)} (grey: the slowest)", large
            )
            name = "signing-steps" if large else f"distribution-{title.lower().replace(' ', '-')}"
            made.append(Plot(name, f"{title}: histograms of the samples", sheet))
        return made

    wide: dict[str, tuple[Row, Figures]] = {}
    for pair in (pair for pair in found if varies_widely(*pair)):
        held = wide.get(pair[0].scheme, pair)
        wide[pair[0].scheme] = min(held, pair, key=lambda p: (p[1].noisy, p[1].value))
    featured = [wide[scheme] for scheme in sorted(wide)[:LARGE_PANELS]]
    blocks: list[Block] = [Gallery(plots("Signing", featured, True), STEPS + KEY)] if wide else []
    by_title: dict[str, list[tuple[Row, Figures]]] = {}
    for row, figures in found:
        by_title.setdefault(marks.OP_TITLES.get(row.op, "Kernels"), []).append((row, figures))
    for title, chosen in by_title.items():
        drawn = Gallery(plots(title, chosen), KEY)
        folded = blocks or not setup.benchmarks.rows
        blocks.append(Fold(f"{title}: every row", [drawn]) if folded else drawn)
    return blocks
