"""A run's table: a line for each row, or the ranking that papers print."""

from pqcycles.render import comparisons, runs
from pqcycles.render.formats import Column, Table
from pqcycles.render.runs import NOISY, UNIT_WORDS, spell, spell_speedup
from pqcycles.results.schema import Row, Run

# The papers rank levels I and II together.
LEVEL_GROUPS = {1: "I", 2: "I", 3: "III", 4: "III", 5: "V"}
LEVEL_NAMES = {1: "I", 2: "II", 3: "III", 4: "IV", 5: "V"}


def marked(row: Row, text: str) -> str:
    return f"{NOISY}{text}" if text and row.figures and not row.figures.quiet else text


def row_cells(row: Row) -> list[str]:
    if (figures := row.figures) is None:
        return [row.scheme, row.op, row.variant, row.status, "", "", "", ""]
    median, mean = (marked(row, spell(value)) for value in (figures.median, figures.mean))
    margin = f"±{spell((figures.ci_high - figures.ci_low) / 2)}"
    margin += " (mean)" if figures.statistic == "mean" else ""
    speedup = marked(row, spell_speedup(row.speedup))
    return [row.scheme, row.op, row.variant, median, mean, margin, f"{figures.n:,}", speedup]


def by_rows(run: Run) -> Table:
    baselines = dict.fromkeys(row.speedup.baseline for row in run.rows if row.speedup)
    numbers = ["median", "mean", "99% interval", "samples", "speed-up"]
    columns = [*map(Column, ["scheme", "op", "variant"]), *(Column(name, True) for name in numbers)]
    cells = [row_cells(row) for row in run.rows]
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


def ranking(run: Run) -> Table:
    rows = {(row.scheme, row.variant, row.op): row for row in run.rows}
    variants = list(dict.fromkeys(row.variant for row in run.rows if row.status != "skipped"))
    ops = list(dict.fromkeys(row.op for row in run.rows))
    pairs = list(dict.fromkeys((r.speedup.baseline, r.variant) for r in run.rows if r.speedup))
    levels = {build.scheme: build.level or 0 for build in run.builds}
    verify = fastest_verify(run)

    def group(scheme: str) -> str:
        return LEVEL_GROUPS.get(levels.get(scheme, 0), "unknown")

    def speedup(scheme: str, baseline: str, variant: str, op: str) -> str:
        row = rows.get((scheme, variant, op))
        paired = row and row.speedup and row.speedup.baseline == baseline
        return marked(row, spell_speedup(row.speedup)) if row and paired else ""

    def line(scheme: str) -> list[str]:
        rivals = [cost for other, cost in verify.items() if group(other) == group(scheme)]
        return [
            scheme,
            LEVEL_NAMES.get(levels.get(scheme, 0), ""),
            *(in_thousands(rows.get((scheme, variant, op))) for variant in variants for op in ops),
            *(speedup(scheme, *pair, op) for pair in pairs for op in ops),
            f"{verify[scheme] / min(rivals):.1f}" if scheme in verify else "",
        ]

    titles = [f"{variant}\n{op}" for variant in variants for op in ops]
    titles += [f"{baseline}/{variant}\n{op}" for baseline, variant in pairs for op in ops]
    columns = [
        Column("scheme"),
        Column("level"),
        *(Column(t, True) for t in [*titles, "verify\nratio"]),
    ]
    schemes = dict.fromkeys(row.scheme for row in run.rows)
    cells = [
        line(s) for s in sorted(schemes, key=lambda s: (group(s), verify.get(s, float("inf"))))
    ]
    means = dict.fromkeys(
        f"{row.scheme} {row.op}"
        for row in run.rows
        if row.figures and row.figures.statistic == "mean"
    )
    note = f"Medians{', but means for ' + ', '.join(means) if means else ''}; ± is a 99% interval."
    if verify:
        note += " The verify ratio is to the fastest of its level."
    else:
        columns, cells = columns[:-1], [row[:-1] for row in cells]
    title = f"{run.device.name}: {UNIT_WORDS[run.settings.unit][1]}"
    return Table(columns, cells, title, [note, *runs.caveats(run), *runs.provenance(run)])


def table_of(run: Run, layout: str | None = None) -> Table:
    if layout is None and run.comparisons:
        return comparisons.table(run)
    return ranking(run) if (layout or run.settings.layout) == "ranking" else by_rows(run)
