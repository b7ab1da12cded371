"""The section on signature size against verification time."""

from pqcycles.render import sizes as size_tables
from pqcycles.render.levels import Levels
from pqcycles.render.runs import scheme_label
from pqcycles.site import marks
from pqcycles.site.blocks import Block, Fold, Plot, gallery, listing_of
from pqcycles.site.charts import Spot, scatter_plot
from pqcycles.site.setups import Setup, is_benchmark, newest_figures, with_rows

MOST_SPOTS = 14
TITLE = "Size against speed"


def sizes(setup: Setup, plotted: bool) -> list[Block]:
    # A run for sizes times only briefly, so a benchmark's rows replace its own.
    sources = [run for run in setup.runs if run.settings.layout == "sizes"]
    if not (sources := sources + list(filter(is_benchmark, setup.runs))):
        return []
    run = newest_figures(sources)
    run = with_rows(run, [row for row in run.rows if row.op == "verify" and row.sizes])
    if not run.rows:
        return []
    table = listing_of("sizes", run, setup.kind, size_tables.table(run))

    # Sizes of every scheme with the speed of a few would set `ref` against vector code.
    timed = [row for row in setup.whole_ops.rows if row.sizes] or run.rows
    found = sorted(marks.with_figures(timed), key=lambda pair: -pair[1].value)
    fastest = {row.scheme: (row, figures) for row, figures in found}
    levels = Levels(run)
    groups: dict[str, list[Spot]] = {}
    for scheme in levels.ranked(fastest, {}):
        row, figures = fastest[scheme]
        if row.sizes and min(row.sizes.signature_mean, figures.value) > 0:
            place = row.sizes.signature_mean, figures.value / 1000
            group = marks.level_group(levels, scheme)
            spot = Spot(row.variant, scheme_label(run, scheme), *place, figures.noisy)
            groups.setdefault(group if len(fastest) > MOST_SPOTS else "", []).append(spot)
    axes = "signature, bytes", f"verify, {marks.unit_words(run, True)}"
    plots = []
    for group, spots in groups.items() if plotted else ():
        legend = marks.legend_of(setup, group or TITLE, spots)
        title = f"Signature size against verification time. {group}".strip()
        plots.append(Plot("size-speed", title, scatter_plot(legend, spots, axes)))
    if not plots:
        return [table]
    caption = "Each scheme's fastest variant. Lower left is smaller and faster."
    return [*gallery(plots, caption), Fold("Sizes as a table", [table])]
