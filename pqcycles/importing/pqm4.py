"""The cycle counts of signature schemes in pqm4's benchmarks.csv."""

import re
from pathlib import Path

from pqcycles.importing import spelling
from pqcycles.importing.entries import Entry, Given, Setting
from pqcycles.importing.sheet import cost, require_order
from pqcycles.progress import say
from pqcycles.results.schema import Figures, Row
from pqcycles.spreadsheets import SheetRow, read_sheet

SPEED_COLUMN = re.compile(r"\[cycles\]\s*\(mean\)", re.IGNORECASE)
NEXT_SECTION = re.compile(r"\w+ evaluation|.* schemes", re.IGNORECASE)
OPS = {"keygen": "key_generation", "sign": "sign", "verify": "verify"}
EXECUTIONS = re.compile(r"\s*\(\s*([1-9]\d{0,8})\s+executions?\s*\)$", re.IGNORECASE)


def columns_of(op: str) -> list[str]:
    return [f"{OPS[op]}_cycles_{name}" for name in ("min", "mean", "max")]


def rows_of(line: SheetRow) -> list[Row]:
    name = line.text("scheme", required=True)
    count = EXECUTIONS.search(name)
    scheme = spelling.scheme(EXECUTIONS.sub("", name))
    variant = spelling.variant(line.text("variant", required=True))
    rows = []
    for op in OPS:
        low, mean, high = (cost(line, column, 1) for column in columns_of(op))
        if mean is None:
            say(f"{line.where}: left out {op}, as it has no mean")
        else:
            figures = Figures("mean", int(count[1]) if count else None, low, None, mean, high)
            require_order(line, figures)
            rows.append(Row(scheme, variant, op, "ok", "As pqm4 times it", figures=figures))
    return rows


def read(path: Path, given: Given) -> list[Entry]:
    required = ["scheme", "variant", *(name for op in OPS for name in columns_of(op))]
    lines = read_sheet(path, required, given.decimal, until=NEXT_SECTION)
    cpu = given.cpu or "Arm Cortex-M4"
    setting = Setting("cycles", given.device, cpu, given.source or "pqm4", given.mhz)
    rows: dict[tuple[str, str, str], Row] = {}
    for line in lines:
        for row in rows_of(line):
            if rows.setdefault((row.scheme, row.variant, row.op), row) != row:
                raise line.error("scheme", f"{row.scheme} {row.variant} is there twice")
    say("Took the cycles of signature schemes; not KEMs, memory, hashing or code size.")
    return [Entry(setting, row, given.compiler, given.flags) for row in rows.values()]
