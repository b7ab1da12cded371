"""A table that a user typed, or that our own --format csv wrote."""

from dataclasses import replace
from pathlib import Path

import msgspec

from pqcycles.errors import InputError
from pqcycles.importing import spelling
from pqcycles.importing.entries import Entry, Given, Setting, tidy
from pqcycles.names import plain
from pqcycles.paths import without_paths
from pqcycles.progress import say
from pqcycles.results.schema import Figures, Row, Sizes, Speedup, Statistic, Unit
from pqcycles.results.units import SCALED, scaled_unit
from pqcycles.spreadsheets import SheetRow, read_sheet

IN_A_UNIT = ("cycles", "kcycles", "mcycles", "ns", "us", "ms")
LOCATIONS: tuple[Statistic, ...] = ("median", "mean", "min")
COSTS = (*LOCATIONS, "max", "sd", "ci_low", "ci_high")
STATISTICS: dict[str, Statistic] = {
    **dict.fromkeys(["median", "med"], "median"),
    **dict.fromkeys(["mean", "average", "avg"], "mean"),
    **dict.fromkeys(["min", "minimum", "best"], "min"),
}
UNSTATED = "the source names no statistic, so the figures are filed as medians."


def cost(line: SheetRow, column: str, scale: float) -> float | None:
    if not line.has(column):
        return None
    value = line.number(column)
    # Our own figures can dip below zero, since the cost of an empty call is subtracted.
    if (value < 0 or (value == 0 and column != "sd")) and "quiet" not in line.cells:
        raise line.error(column, f"a cost must be above zero, and this is {line.text(column)}")
    return tidy(value * scale)


def positive(line: SheetRow, column: str) -> float:
    if (value := line.number(column)) <= 0:
        raise line.error(column, f"it must be above zero, and is {line.text(column)}")
    return value


def count(line: SheetRow, column: str) -> int:
    if not (value := positive(line, column)).is_integer():
        raise line.error(column, f"'{line.text(column)}' is not a whole number")
    return int(value)


def require_order(line: SheetRow, figures: Figures) -> None:
    pairs = [("min", "median"), ("min", "mean"), ("median", "max"), ("mean", "max")]
    for low, high in [*pairs, ("min", "max"), ("ci_low", "ci_high")]:
        a, b = getattr(figures, low), getattr(figures, high)
        if a is not None and b is not None and a > b:
            raise InputError(f"{line.where}: the {low}, {a:.15g}, is above the {high}, {b:.15g}")


def unit_of(line: SheetRow, column: str | None, given: Given) -> tuple[Unit, float]:
    named = line.text("unit") or given.unit
    if not named:
        if column in IN_A_UNIT:
            return SCALED[column]
        raise line.error("unit", "the unit is missing: add a column 'unit', or give --unit")
    try:
        found = scaled_unit(named)
    except InputError as error:
        raise line.error("unit", str(error)) from None
    if column in IN_A_UNIT and found != SCALED[column]:
        raise line.error("unit", f"the unit is {named}, so call the column 'value', not '{column}'")
    return found


def statistic_of(line: SheetRow, given: Given) -> Statistic | None:
    if not line.has("statistic"):
        return given.statistic
    if (name := plain(text := line.text("statistic"))) not in STATISTICS:
        raise line.error("statistic", f"'{text}' is not median, mean or min")
    return STATISTICS[name]


def figures_of(line: SheetRow, column: str | None, scale: float, given: Given) -> Figures:
    costs = {name: cost(line, name, scale) for name in COSTS}
    statistic = statistic_of(line, given)
    if column is None:
        statistic = statistic or next(name for name in LOCATIONS if costs[name] is not None)
    else:
        statistic, value = statistic or "median", cost(line, column, scale)
        if costs[statistic] not in (None, value):
            raise line.error(column, f"it differs from the {statistic}: name its statistic")
        costs[statistic] = value
    quiet = {"true": True, "false": False}.get(line.text("quiet").casefold())
    others = {"n": count(line, "n") if line.has("n") else None, "quiet": quiet}
    try:
        figures = msgspec.convert({"statistic": statistic} | costs | others, Figures)
    except msgspec.ValidationError as error:
        raise InputError(f"{line.where}: {error}") from None
    require_order(line, figures)
    return figures


def add_our_columns(line: SheetRow, row: Row) -> None:
    speedup = ("speedup", "speedup_ci_low", "speedup_ci_high")
    if all(map(line.has, ("baseline", *speedup))):
        baseline = spelling.variant(line.text("baseline"))
        row.speedup = Speedup(baseline, *(positive(line, column) for column in speedup))
    sizes = {name: f"{name}_bytes" for name in Sizes.__struct_fields__}
    if all(map(line.has, sizes.values())):
        public, secret, least, mean, most = (line.number(column) for column in sizes.values())
        row.sizes = Sizes(int(public), int(secret), int(least), mean, int(most))


def entry_of(line: SheetRow, given: Given) -> Entry | None:
    """None for a row without a figure."""

    def text(column: str) -> str:
        return line.text(column) if line.has(column) else getattr(given, column, "")

    column = next(filter(line.has, (*IN_A_UNIT, "value")), None)
    failed = line.text("status").casefold() == "failed"
    if not (column or failed or any(map(line.has, LOCATIONS))):
        say(f"{line.where}: left out, as it has no figure")
        return None
    scheme, variant, op = (text(c) or line.text(c, True) for c in ("scheme", "variant", "op"))
    unit, scale = unit_of(
        line, column or next((c for c in IN_A_UNIT if c in line.cells), None), given
    )
    row = Row(
        spelling.scheme(without_paths(scheme)),
        spelling.variant(without_paths(variant)),
        spelling.op(without_paths(op)),
        "failed" if failed else "ok",
        without_paths(text("timed")) or "Not stated by its source",
        reason=without_paths(text("reason") or "no reason is given") if failed else None,
        figures=None if failed else figures_of(line, column, scale, given),
        notes=[without_paths(text("notes"))] * line.has("notes"),
    )
    add_our_columns(line, row)
    mhz = positive(line, "mhz") if line.has("mhz") else given.mhz
    setting = Setting(unit, text("device"), text("cpu"), text("source"), mhz, text("counter"))
    unstated = column is not None and statistic_of(line, given) is None
    version = without_paths(text("version"))
    return Entry(setting, row, text("compiler"), text("flags"), version, [UNSTATED] * unstated)


def absorb(first: Row, other: Row) -> bool:
    """Takes in a row that repeats the first, or gives another statistic of the same thing."""
    if first.figures is None or other.figures is None:
        return first == other
    known = {k: v for k, v in msgspec.structs.asdict(first.figures).items() if v is not None}
    added = {k: v for k, v in msgspec.structs.asdict(other.figures).items() if v is not None}
    del added["statistic"]
    if other.figures.statistic != first.figures.statistic:  # its interval is not the first's
        added = {k: v for k, v in added.items() if not k.startswith("ci_")}
    if any(known.get(name, value) != value for name, value in added.items()):
        return False
    first.figures = Figures(**added | known)
    return True


def read(path: Path, given: Given) -> list[Entry]:
    names = [name for name in ("scheme", "variant") if not getattr(given, name)]
    lines = read_sheet(path, [*names, "op", (*IN_A_UNIT, "value", *LOCATIONS)], given.decimal)
    seen: dict[tuple[object, ...], tuple[SheetRow, Entry]] = {}
    repeats: dict[tuple[object, ...], int] = {}
    for line in lines:
        if (entry := entry_of(line, given)) is None:
            continue
        row = entry.row
        key = (row.scheme, row.variant, row.op, entry.compiler, entry.flags)
        if "quiet" in line.cells:  # our own CSV, which may hold several runs of one device
            repeat = repeats[entry.setting, *key] = repeats.get((entry.setting, *key), -1) + 1
            entry.setting = replace(entry.setting, repeat=repeat)
        earlier, kept = seen.setdefault((entry.setting, *key), (line, entry))
        if kept is not entry and not absorb(kept.row, row):
            raise InputError(
                f"{line.where}: {row.scheme} {row.variant} {row.op} has another figure in row "
                f"{earlier.line}. Tell them apart by variant, cpu, compiler, flags or statistic."
            )
    return [entry for _, entry in seen.values()]
