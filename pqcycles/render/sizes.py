"""The table of key and signature sizes."""

from pqcycles.errors import InputError
from pqcycles.render import runs
from pqcycles.render.formats import Column, Table
from pqcycles.render.levels import Levels
from pqcycles.results.schema import Row, Run, Sizes

NUMBERS = (
    "public\nkey",
    "secret\nkey",
    "signature",
    "range",
    "key and\nsignature",
    "signature\nratio",
)


def measured(run: Run) -> list[tuple[Row, Sizes]]:
    """By level and then by signature size. Variants that agree with an earlier one are left out."""
    distinct: dict[tuple[str, str], tuple[Row, Sizes]] = {}
    for row in run.rows:
        if row.sizes is not None:
            distinct.setdefault((row.scheme, repr(row.sizes)), (row, row.sizes))
    group = Levels(run).group
    return sorted(distinct.values(), key=lambda x: (group(x[0].scheme), x[1].signature_mean))


def label(run: Run, row: Row) -> str:
    several = sum(other.scheme == row.scheme for other, _ in measured(run)) > 1
    return runs.scheme_label(run, row.scheme) + f" {row.variant}" * several


def table(run: Run) -> Table:
    if not any(row.op == "verify" for row in run.rows) and run.settings.layout != "sizes":
        raise InputError("sizes are taken while verify is measured, and this run did not")
    found, levels = measured(run), Levels(run)
    smallest = {row.scheme: max(sizes.signature_mean, 1) for row, sizes in reversed(found)}
    cells = []
    for row, sizes in found:
        mean, low, high = sizes.signature_mean, sizes.signature_min, sizes.signature_max
        cells.append(
            [
                label(run, row),
                levels.name(row.scheme),
                *(f"{x:,.0f}" for x in (sizes.public_key, sizes.secret_key, mean)),
                f"{low:,} to {high:,}" if low != high else "",
                f"{sizes.public_key + mean:,.0f}",
                f"{levels.over_best(mean, row.scheme, smallest):.2f}",
            ]
        )
    note = "A signature that varies has its mean and the range that was seen. "
    note += "The ratio is to the smallest of its level."
    return Table(
        [Column("scheme"), Column("level"), *(Column(title, True) for title in NUMBERS)],
        cells,
        "Sizes in bytes",
        [note, *runs.problems(run), *runs.remarks(run), *runs.provenance(run)],
        levels.breaks([row.scheme for row, _ in found]),
    )
