"""The index's comparison across devices. It takes no ratios, and has a table for each unit."""

from dataclasses import dataclass
from functools import cached_property

from pqcycles.render import runs
from pqcycles.render.formats import Column, Table
from pqcycles.render.levels import Levels
from pqcycles.results.schema import Figures, Row, Run
from pqcycles.site import marks
from pqcycles.site.blocks import Block, Fold, Heading, Listing, Plot, gallery, portions
from pqcycles.site.charts import DotLine, Legend, dot_plot
from pqcycles.site.setups import WHOLE_OPS, Device, Setup, with_rows

MOST_COLUMNS = 24
MOST_SERIES = 6  # more devices than that cannot be told apart on one line
PLOTTED_SCHEMES = 6
PLOTTED_GROUPS = 4


@dataclass
class Entry:
    """A column: one setup of one device."""

    label: str
    setup: Setup

    @cached_property
    def fastest(self) -> dict[tuple[str, str], Row]:
        def cost(row: Row) -> float:
            return row.figures.value if row.figures else float("inf")

        rows = [r for r in self.setup.benchmarks.rows if r.status != "skipped" and r.op != "empty"]
        best = {(row.scheme, row.op): row for row in sorted(rows, key=cost, reverse=True)}
        return {(row.scheme, row.op): best[row.scheme, row.op] for row in rows}


def groups_of(devices: list[Device]) -> dict[tuple[str, ...], list[Entry]]:
    """By kind, unit and workload. A device appears once in each, with its foremost setup."""
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for device in devices:
        seen = set()
        for setup in (setup for setup in device.setups if setup.benchmarks.rows):
            shared = (setup.conditions.get(name, "") for name in ("unit", "messages", "inputs"))
            if (key := (setup.kind, *filter(None, shared))) not in seen:
                seen.add(key)
                label = f"{device.label}, {setup.label.lower()}" if setup.label else device.label
                groups.setdefault(key, []).append(Entry(label, setup))
    foreign = ("imported", "published")
    return dict(sorted(groups.items(), key=lambda item: (item[0][0] in foreign, -len(item[1]))))


def all_builds(entries: list[Entry]) -> Run:
    """A run that knows the level and the marks of every scheme."""
    builds = {b.scheme: b for entry in entries for b in entry.setup.benchmarks.builds}
    run = with_rows(entries[0].setup.benchmarks, [])
    run.builds = list(builds.values())
    return run


def cell(row: Row | None, divisor: float, statistic_too: bool) -> str:
    if row is None or row.figures is None:
        return row.status if row else ""
    figure = marks.figure_of(marks.cost_dot("", row.figures, divisor))
    return f"{figure}\n{row.variant}" + f", {row.figures.statistic}" * statistic_too


def listing(entries: list[Entry], keys: list[tuple[str, str]], whole: bool) -> Listing:
    run, cells = all_builds(entries), []
    entries = [entry for entry in entries if any(key in entry.fastest for key in keys)]
    for scheme, op in keys:
        rows = [entry.fastest.get((scheme, op)) for entry in entries]
        used = sorted({own.statistic for _, own in marks.with_figures(filter(None, rows))})
        figures = (cell(row, 1000 if whole else 1, len(used) > 1) for row in rows)
        cells.append([runs.scheme_label(run, scheme), op, " or ".join(used), *figures])
    shown = [
        with_rows(e.setup.benchmarks, [e.fastest[key] for key in keys if key in e.fastest])
        for e in entries
    ]
    pairs = list(zip(entries, shown, strict=True))
    fine_print = [f"{entry.label}: {' '.join(runs.provenance(own))}" for entry, own in pairs]
    notes = ["Each device's fastest variant. Devices may differ in compiler and flags."]
    notes += [f"{runs.NOISY} Other work shared the core, so this figure is too high."] * any(
        text.startswith(runs.NOISY) for line in cells for text in line[3:]
    )
    notes += [f"{entry.label}: {problem}" for entry, own in pairs for problem in runs.problems(own)]
    notes += dict.fromkeys(b.warning for own in shown for b in own.builds if b.warning)
    columns = [
        *map(Column, ["scheme", "op", "statistic"]),
        *(Column(e.label, True) for e in entries),
    ]
    title = f"{'Whole operations' if whole else 'Kernels'}, in {marks.unit_words(run, whole)}"
    table = Table(columns, cells, title, notes + fine_print)
    name = "devices" if whole else "device-kernels"
    return Listing(name, table, runs.records(shown), [entries[0].setup.kind], fine_print)


def op_plots(entries: list[Entry], op: str, schemes: list[str]) -> list[Plot]:
    run = all_builds(entries)
    levels, lines = Levels(run), []
    used: list[Figures] = []
    for scheme in schemes:
        rows = ((entry.label, entry.fastest.get((scheme, op))) for entry in entries)
        if found := {label: row.figures for label, row in rows if row and row.figures}:
            dots = [marks.cost_dot(label, figures, 1000) for label, figures in found.items()]
            used += found.values()
            group = marks.level_group(levels, scheme)
            figure = marks.figure_of(dots[0]) if len(entries) == 1 else ""
            lines.append(DotLine(group, runs.scheme_label(run, scheme), dots, figure))
    plots, title, axis = [], marks.OP_TITLES[op], marks.cost_axis(run, used, True)
    for part in portions(lines, marks.MOST_LINES):
        legend = Legend(title, [d for line in part for d in line.dots], [e.label for e in entries])
        plots.append(Plot(f"devices-{op}", f"{title}: {axis}", dot_plot(legend, part, axis)))
    return plots


def scheme_plots(entries: list[Entry], schemes: list[str]) -> list[Plot]:
    """A line for each device, for the schemes that the most devices have."""
    run, plots = all_builds(entries), []
    found: dict[str, dict[str, dict[str, Figures]]] = {scheme: {} for scheme in schemes}
    for entry in entries:
        for row, figures in marks.with_figures(entry.fastest.values()):
            if row.op in WHOLE_OPS:
                found[row.scheme].setdefault(entry.label, {})[row.op] = figures
    common = sorted(filter(found.get, schemes), key=lambda scheme: -len(found[scheme]))
    for scheme in common[:PLOTTED_SCHEMES]:
        lines = [
            DotLine("", label, [marks.cost_dot(op, x, 1000) for op, x in own.items()], "")
            for label, own in found[scheme].items()
        ]
        axis = marks.cost_axis(
            run, (x for own in found[scheme].values() for x in own.values()), True
        )
        title = runs.scheme_label(run, scheme)
        legend = Legend(title, [dot for line in lines for dot in line.dots], WHOLE_OPS)
        plots.append(Plot("devices-scheme", f"{title}: {axis}", dot_plot(legend, lines, axis)))
    return plots


def plots_of(entries: list[Entry], schemes: list[str]) -> list[Plot]:
    if len(entries) > MOST_SERIES:
        return scheme_plots(entries, schemes)
    return [plot for op in WHOLE_OPS for plot in op_plots(entries, op, schemes)]


def group_blocks(entries: list[Entry], plotted: bool) -> list[Block]:
    keys = list(dict.fromkeys(key for entry in entries for key in entry.fastest))
    verify = {
        scheme: row.figures.value
        for entry in reversed(entries)
        for (scheme, op), row in entry.fastest.items()
        if op == "verify" and row.figures
    }
    run = all_builds(entries)
    schemes = Levels(run).ranked(dict.fromkeys(s for s, _ in keys), verify)
    whole = [(scheme, op) for scheme in schemes for op in WHOLE_OPS if (scheme, op) in keys]
    blocks: list[Block] = []
    if whole:
        plots = plots_of(entries, schemes) if plotted else []
        caption = f"Each device's fastest variant. Left is faster. {marks.intervals(run)}"
        blocks += [listing(entries, whole, True), *gallery(plots, caption)]
    if kernels := [key for key in keys if key[1] not in WHOLE_OPS]:
        table = listing(entries, kernels, False)
        blocks.append(Fold("Kernels", [table]) if whole else table)
    return blocks


def across(devices: list[Device]) -> list[Block]:
    blocks: list[Block] = []
    for index, ((_, unit, *workload), entries) in enumerate(groups_of(devices).items()):
        blocks.append(Heading(f"In {unit}", entries[0].setup.kind, ", ".join(workload)))
        for part in portions(entries, MOST_COLUMNS):
            blocks += group_blocks(part, index < PLOTTED_GROUPS)
    return blocks
