"""A table that a user typed from any paper, as CSV."""

import re
from dataclasses import replace
from pathlib import Path

from pqcycles import catalog
from pqcycles.build.toolchain import split_words
from pqcycles.errors import InputError
from pqcycles.importing import spelling
from pqcycles.names import look_up, plain
from pqcycles.papers.model import (
    Block,
    Cell,
    Code,
    Device,
    Figure,
    Paper,
    PublishedTable,
    Statistic,
)
from pqcycles.papers.spans import Span, exactly, printed
from pqcycles.paths import without_paths
from pqcycles.progress import printable, say
from pqcycles.sources.layouts import known_scheme
from pqcycles.sources.sides import variant_names
from pqcycles.spreadsheets import SheetRow, read_sheet

SCALES = {"cycles": 1, "kcycles": 10**3, "mcycles": 10**6}
STATISTICS: dict[str, Statistic] = {
    **dict.fromkeys(("median", "med"), "median"),
    **dict.fromkeys(("mean", "average", "avg"), "mean"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
}
PORTABLE = re.compile(r"ref(erence)?|c|clean|portable")
VECTOR = re.compile(r"neon|avx|sse|rvv|sve|aarch64|simd|vector")
MOST_VARIANTS = 13  # each has a letter in formulas

# The file may come from anyone, so it cannot name a plugin, a wrapper or a file.
HARMLESS_FLAG = re.compile(r"-(O\w*|g\d?|w|W[\w=-]+|std=\w+|pedantic|[DU]\w+(=\w+)?|[fm][\w=.+-]+)")
RISKY_FLAG = re.compile(r"-(f(plugin|pass-plugin|profile|dump|use-ld|opt-info|sanitize)|mllvm)")


def flags_of(row: SheetRow) -> tuple[str, ...]:
    flags = split_words(f"{row.where}: flags", row.text("flags")) if row.has("flags") else []
    for flag in flags:
        if not HARMLESS_FLAG.fullmatch(flag) or RISKY_FLAG.match(flag):
            problem = f"'{flag[:40]}' is not a flag that a table may give. Pass it with --cflags."
            raise row.error("flags", problem)
    return tuple(flags)


def code_of(variant: str) -> Code:
    """A name is never taken for a path."""
    word = plain(variant)
    known = [name for name in [*variant_names(), *catalog.baselines()] if plain(name) == word]
    if PORTABLE.fullmatch(word):
        return Code("", [catalog.REFERENCE])
    return Code("", known, vector=VECTOR.search(word) is not None)


def decimals_of(text: str, value: float) -> int:
    """As typed, since they say how far the figure was rounded."""
    digits = re.sub(r"\D", "", text).lstrip("0")
    fitting = (n for n in range(10) if f"{value:.{n}f}".replace(".", "").lstrip("0") == digits)
    return next(fitting, 0 if value.is_integer() else 6)


def words(row: SheetRow, column: str, required: bool = False) -> str:
    """For a file that gets published."""
    return printable(without_paths(row.text(column, required)))


def cell_of(row: SheetRow) -> Cell:
    if len(given := [name for name in SCALES if row.has(name)]) != 1:
        raise InputError(f"{row.where}: give a figure under only one of {', '.join(SCALES)}")
    if (value := row.number(given[0])) * SCALES[given[0]] < 1:
        raise row.error(given[0], "a count of cycles must be 1 or more")
    text = f"{value:,.{decimals_of(row.text(given[0]), value)}f}"
    scheme, variant, op = (words(row, name, required=True) for name in ("scheme", "variant", "op"))
    try:
        statistic = look_up("statistic", row.text("statistic") or "median", STATISTICS)
    except InputError as error:
        raise row.error("statistic", str(error)) from None
    cpu, flags = words(row, "cpu"), flags_of(row)
    machine = tuple(f for f in flags if f.startswith("-m") and not f.endswith("=native"))
    ours = known_scheme(scheme)
    figure = Figure(
        Device(words(row, "device") or cpu or "an unnamed CPU", cpu, "", words(row, "compiler")),
        ours.name if ours else scheme,
        variant.lower(),
        spelling.op(op).lower(),
        "cycles",
        SCALES[given[0]],
        statistic,
        note=words(row, "notes"),
        flags=tuple(flag for flag in flags if flag not in machine),
        machine_flags=machine,
    )
    return Cell(text, printed(text), figure)


def rescaled(cell: Cell, scale: int) -> Cell:
    assert cell.figure
    if cell.figure.scale == scale:
        return cell
    number: Span = cell.amount / exactly(scale)
    return Cell(f"{number.value:,.0f}", number, replace(cell.figure, scale=scale))


def block_of(device: Device, cells: list[Cell]) -> Block:
    """A line for each scheme and op, with the speed-up of each variant over the first."""
    scale = min(cell.figure.scale for cell in cells if cell.figure)
    lines: dict[tuple[str, str, str], dict[str, Cell]] = {}
    for cell in cells:
        f = cell.figure
        assert f
        lines.setdefault((f.scheme, f.op, f.statistic), {})[f.variant] = rescaled(cell, scale)
    variants = list(dict.fromkeys(name for line in lines.values() for name in line))
    variants.sort(key=lambda name: not PORTABLE.fullmatch(plain(name)))
    if len(variants) > MOST_VARIANTS:
        raise InputError(f"{device.name} has over {MOST_VARIANTS} variants: split the table")
    first, rows = variants[0], []
    for labels, line in lines.items():
        row = [*map(Cell, labels), *(line.get(name, Cell("")) for name in variants)]
        for index, name in enumerate(variants[1:], 1):
            if first in line and name in line:
                ratio = line[first].amount / line[name].amount
                ratio = replace(ratio, value=round(ratio.value, 2))
                row.append(
                    Cell(f"{ratio.value:.2f}", ratio, formula=f"D / {chr(ord('D') + index)}")
                )
            else:
                row.append(Cell(""))
        rows.append(row)
    titles = ["scheme", "op", "statistic", *variants, *(f"{first}/{v}" for v in variants[1:])]
    return Block("", device, titles, rows, list(range(3, 3 + len(variants))))


def read_paper(path: Path) -> Paper:
    rows = read_sheet(path, ["scheme", "variant", "op", tuple(SCALES)])
    by_device: dict[Device, list[Cell]] = {}
    seen: dict[tuple[object, ...], int] = {}
    for row in rows:
        if not any(map(row.has, SCALES)):
            say(f"{row.where}: left out, as it has no figure")
            continue
        cell = cell_of(row)
        f = cell.figure
        assert f
        key = f.device, f.scheme, f.variant, f.op, f.statistic
        if seen.setdefault(key, row.line) != row.line:
            raise InputError(f"{row.where}: it is for the same figure as row {seen[key]}")
        by_device.setdefault(f.device, []).append(cell)
    if not by_device:
        raise InputError(f"{path}: no row has a figure")
    blocks = [block_of(device, cells) for device, cells in by_device.items()]
    variants = (figure.variant for block in blocks for _, figure in block.figures)
    name = printable(path.stem)
    sources = dict.fromkeys(words(row, "source") for row in rows if row.has("source"))
    citation = "; ".join(sources) or f"the table {printable(path.name)}"
    return Paper(
        name, citation, [PublishedTable(name, "", blocks)], {v: code_of(v) for v in variants}
    )
