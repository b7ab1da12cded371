"""A run's table: a line for each row, or the ranking that papers print."""

from pqcycles.render import comparisons, runs, sizes
from pqcycles.render.formats import Column, Table
from pqcycles.render.levels import Levels
from pqcycles.render.runs import NOISY, UNIT_WORDS, spell, spell_speedup
from pqcycles.results.schema import Row, Run


def marked(row: Row, text: str) -> str:
    return f"{NOISY}{text}" if text and row.figures and row.figures.noisy else text


def row_cells(row: Row) -> list[str]:
    if (figures := row.figures) is None:
        return [row.op, row.variant, row.status, "", "", "", ""]
    median, mean = (
        "" if x is None else marked(row, spell(x)) for x in (figures.median, figures.mean)
    )
    margin = ""
    if interval := figures.interval:
        margin = f"±{spell((interval[1] - interval[0]) / 2)}"
        margin += " (mean)" if figures.statistic == "mean" else ""
    speedup = marked(row, spell_speedup(row.speedup))
    return [
        row.op,
        row.variant,
        median,
        mean,
        margin,
        f"{figures.n:,}" if figures.n else "",
        speedup,
    ]


def by_rows(run: Run) -> Table:
    baselines = dict.fromkeys(row.speedup.baseline for row in run.rows if row.speedup)
    numbers = ["median", "mean", "99% interval", "samples", "speed-up"]
    columns = [*map(Column, ["scheme", "op", "variant"]), *(Column(name, True) for name in numbers)]
    cells = [[runs.scheme_label(run, row.scheme), *row_cells(row)] for row in run.rows]
    notes = [f"Speed-ups are over {' or '.join(baselines)}, from interleaved samples."]
    if not baselines:
        columns, cells, notes = columns[:-1], [line[:-1] for line in cells], []
    title = f"{run.device.name}: {UNIT_WORDS[run.settings.unit][0]}"
    return Table(columns, cells, title, notes + runs.caveats(run) + runs.provenance(run))


def in_thousands(row: Row | None) -> str:
    if row is None or row.figures is None:
        return row.status if row else ""
    value = row.figures.value / 1000
    return marked(row, f"{value:,.1f}" if value >= 1 else f"{value:.3f}")


def fastest_verify(run: Run) -> dict[str, float]:
    best: dict[str, float] = {}
    for row in run.rows:
        if row.op == "verify" and row.figures and row.figures.value > 0:
            best[row.scheme] = min(row.figures.value, best.get(row.scheme, row.figures.value))
    return best


def statistics_note(run: Run) -> str:
    means: dict[str, dict[str, None]] = {}
    for row in (row for row in run.rows if row.figures and row.figures.statistic == "mean"):
        means.setdefault(row.op, {})[row.scheme] = None
    exceptions = " and for ".join(f"{op} of {', '.join(names)}" for op, names in means.items())
    return f"Medians{', but means for ' + exceptions if means else ''}; ± is a 99% interval."


def ranking(run: Run) -> Table:
    rows = {(row.scheme, row.variant, row.op): row for row in run.rows}
    variants = list(dict.fromkeys(row.variant for row in run.rows if row.status != "skipped"))
    ops = list(dict.fromkeys(row.op for row in run.rows))
    pairs = list(dict.fromkeys((r.speedup.baseline, r.variant) for r in run.rows if r.speedup))
    levels, verify = Levels(run), fastest_verify(run)

    def speedup(scheme: str, baseline: str, variant: str, op: str) -> str:
        row = rows.get((scheme, variant, op))
        paired = row and row.speedup and row.speedup.baseline == baseline
        return marked(row, spell_speedup(row.speedup)) if row and paired else ""

    def line(scheme: str) -> list[str]:
        return [
            runs.scheme_label(run, scheme),
            levels.name(scheme),
            *(in_thousands(rows.get((scheme, variant, op))) for variant in variants for op in ops),
            *(speedup(scheme, *pair, op) for pair in pairs for op in ops),
            f"{levels.over_best(verify[scheme], scheme, verify):.1f}" if scheme in verify else "",
        ]

    titles = [f"{variant}\n{op}" for variant in variants for op in ops]
    titles += [f"{baseline}/{variant}\n{op}" for baseline, variant in pairs for op in ops]
    columns = [
        Column("scheme"),
        Column("level"),
        *(Column(t, True) for t in [*titles, "verify\nratio"]),
    ]
    schemes = levels.ranked(dict.fromkeys(row.scheme for row in run.rows), verify)
    cells, note = list(map(line, schemes)), statistics_note(run)
    if verify:
        note += " The verify ratio is to the fastest of its level."
    else:
        columns, cells = columns[:-1], [row[:-1] for row in cells]
    title = f"{run.device.name}: {UNIT_WORDS[run.settings.unit][1]}"
    notes = [note, *runs.caveats(run), *runs.provenance(run)]
    return Table(columns, cells, title, notes, levels.breaks(schemes))


def table_of(run: Run, layout: str | None = None) -> Table:
    if layout is None and run.comparisons:
        return comparisons.table(run)
    layouts = {"ranking": ranking, "sizes": sizes.table}
    return layouts.get(layout or run.settings.layout, by_rows)(run)
