"""The section on how figures changed from run to run."""

from dataclasses import dataclass, field

from pqcycles import stats
from pqcycles.compare.saved import DOUBT, TIMER_DOUBT, separate_ratio
from pqcycles.compare.verdicts import verdict
from pqcycles.render.formats import Column, Record, Table
from pqcycles.render.runs import NOISY, scheme_label, spell
from pqcycles.results.schema import Figures, Run
from pqcycles.site import marks
from pqcycles.site.blocks import (
    Block,
    Fold,
    Paragraph,
    Plot,
    cells_as_records,
    gallery,
    listing_of,
    origin,
    portions,
)
from pqcycles.site.panels import Timeline, timelines
from pqcycles.site.setups import Setup, newest_figures, when

PANELS, MOST_PANELS = 8, 16
MOST_DOTS = 100

RULE = (
    "Each run is compared with the last one before it on a quiet core. A change is significant if "
    "the ratio's 99% interval, widened by what may differ between separate runs, excludes 1."
)


@dataclass(frozen=True)
class Change:
    before: int
    after: int
    ratio: stats.Estimate


@dataclass
class Series:
    scheme: str
    variant: str
    op: str
    runs: list[Run] = field(default_factory=list)
    figures: list[Figures] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def significant_changes(figures: list[Figures], unit: str) -> list[Change]:
    """A noisy run is passed over, or it would hide a change between its neighbours."""
    changes, before = [], 0
    least = 1 + DOUBT.get(unit, TIMER_DOUBT)
    for after in range(1, len(figures)):
        old, new = figures[before], figures[after]
        # Most steps are within the doubt alone, which spares their intervals.
        if not old.value / least <= new.value <= old.value * least:
            ratio = separate_ratio(old, new, unit, stats.CONFIDENCE)
            if ratio and verdict(ratio) in ("faster", "slower"):
                changes.append(Change(before, after, ratio))
        if old.noisy or not new.noisy:
            before = after
    return changes


def series_of(setup: Setup) -> list[Series]:
    found: dict[tuple[str, ...], Series] = {}
    # A reproduction's rows follow their paper's settings, which need not be the run's.
    for run in (run for run in setup.runs if not run.reproductions):
        for row, figures in marks.with_figures(run.rows):
            key = row.scheme, row.variant, row.op, figures.statistic
            if key not in found:
                found[key] = Series(row.scheme, row.variant, row.op)
            series = found[key]
            if row.op != "empty" and not (series.runs and series.runs[-1] is run):
                series.runs.append(run)
                series.figures.append(figures)
    repeated = [series for series in found.values() if len(series.runs) > 1]
    for series in repeated:
        series.changes = significant_changes(series.figures, setup.runs[0].settings.unit)
    return repeated


def cost(figures: Figures) -> str:
    return NOISY * figures.noisy + spell(figures.value)


def source_of(run: Run, series: Series) -> str:
    own = (b for b in run.builds if (b.scheme, b.variant) == (series.scheme, series.variant))
    return next((build.source_hash for build in own), "")


def notes_on(run: Run, cells: list[list[str]]) -> list[str]:
    texts = {text for line in cells for text in line}
    warnings = (b.warning for b in run.builds if b.warning and scheme_label(run, b.scheme) in texts)
    noisy = any(text.startswith(NOISY) for text in texts)
    return [RULE, *[f"{NOISY} Other work shared the core."] * noisy, *dict.fromkeys(warnings)]


def changes_table(run: Run, found: list[Series]) -> Table:
    steps = [(series, change) for series in found for change in series.changes]
    cells = []
    for s, c in sorted(steps, key=lambda step: step[0].runs[step[1].after].created, reverse=True):
        same = source_of(s.runs[c.before], s) == source_of(s.runs[c.after], s)
        cells.append(
            [
                *(when(s.runs[c.after]), scheme_label(run, s.scheme), s.variant, s.op),
                *(verdict(c.ratio), "same" if same else "changed"),
                *(cost(s.figures[c.before]), cost(s.figures[c.after])),
                *(f"{c.ratio.value:.3f}", f"{c.ratio.low:.3f} to {c.ratio.high:.3f}"),
            ]
        )
    columns = [*map(Column, ["run (UTC)", "scheme", "variant", "op", "verdict", "source"])]
    columns += [Column(title, True) for title in ("before", "after", "ratio", "interval")]
    title = f"{run.device.name}: significant changes, in {marks.unit_words(run)}"
    return Table(columns, cells, title, notes_on(run, cells))


def overview_table(run: Run, found: list[Series]) -> Table:
    cells = [
        [
            *(scheme_label(run, s.scheme), s.variant, s.op, str(len(s.runs))),
            *(cost(s.figures[0]), cost(s.figures[-1]), str(len(s.changes))),
        ]
        for s in found
    ]
    columns = [*map(Column, ["scheme", "variant", "op"])]
    columns += [Column(t, True) for t in ("runs", "first", "latest", "significant changes")]
    title = f"{run.device.name}: first and latest figures, in {marks.unit_words(run)}"
    return Table(columns, cells, title, notes_on(run, cells))


def timeline(run: Run, series: Series) -> Timeline:
    start = max(len(series.runs) - MOST_DOTS, 0)
    first, last = when(series.runs[start]), when(series.runs[-1])
    return Timeline(
        f"{scheme_label(run, series.scheme)} {series.op}, {series.variant}",
        [marks.cost_dot(series.variant, figures) for figures in series.figures[start:]],
        (first, last[11:]) if first[:10] == last[:10] else (first[:10], last[:10]),
        {c.after - start: c.ratio.value for c in series.changes if c.after >= start},
    )


def history(setup: Setup, plotted: bool) -> list[Block]:
    if not (found := series_of(setup)):
        return []
    run = newest_figures(setup.runs)
    common: Record = {"unit": run.settings.unit} | origin(run)

    def listing(name: str, table: Table) -> Block:
        return listing_of(name, run, setup.kind, table, cells_as_records(table, common))

    ranked = sorted(found, key=lambda s: (not s.changes, s.op not in marks.OP_TITLES))
    plots = []
    for part in portions(ranked[:MOST_PANELS], PANELS, 2) if plotted else ():
        panels = [timeline(run, series) for series in part]
        legend = marks.legend_of(setup, "History", [dot for panel in panels for dot in panel.dots])
        axis = f"{marks.unit_words(run)}, run by run"
        plots.append(Plot("history", f"History: {axis}", timelines(legend, panels, axis)))
    caption = "A band marks a significant change. The axes do not start at zero."
    if len(found) > MOST_PANELS:
        caption += f" These are {MOST_PANELS} of {len(found)} rows, with any that changed first."
    changed = any(series.changes for series in found)
    return [
        listing("changes", changes_table(run, found))
        if changed
        else Paragraph(f"No figure changed significantly. {RULE}"),
        *gallery(plots, caption),
        Fold("Every repeated row as a table", [listing("history", overview_table(run, found))]),
    ]
