"""Reading CSV as people and spreadsheets save it. docs/import.md has the rules."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from pqcycles.errors import InputError
from pqcycles.files import read_text
from pqcycles.numerals import OTHER_MARK, Numeral
from pqcycles.progress import say

MAX_MEGABYTES = 8
LARGEST = 1e18
DELIMITERS = ",;\t|"
HEADER_WITHIN = 1000  # rows
NO_FIGURE = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "#n/a", "null", "none"}

ALIASES = {
    **dict.fromkeys(["algorithm", "parameter_set", "schemes"], "scheme"),
    **dict.fromkeys(["implementation", "impl"], "variant"),
    **dict.fromkeys(["operation", "function"], "op"),
    **dict.fromkeys(["cycle", "clock_cycles", "cpu_cycles", "cycle_count", "cc"], "cycles"),
    **dict.fromkeys(["kilocycles", "kilo_cycles", "k_cycles", "cycles_k", "kcc"], "kcycles"),
    **dict.fromkeys(["megacycles", "m_cycles", "cycles_m", "mcc"], "mcycles"),
    **dict.fromkeys(["nanoseconds", "time_ns"], "ns"),
    **dict.fromkeys(["microseconds", "μs", "time_us", "time_μs"], "us"),
    **dict.fromkeys(["milliseconds", "time_ms"], "ms"),
    **dict.fromkeys(["cflags", "compiler_flags"], "flags"),
    **dict.fromkeys(["average", "avg"], "mean"),
    **dict.fromkeys(["stddev", "std_dev", "stdev", "std", "deviation"], "sd"),
    **dict.fromkeys(["samples", "executions", "iterations", "runs"], "n"),
    **dict.fromkeys(["clock_mhz", "frequency_mhz"], "mhz"),
    **dict.fromkeys(["citation", "paper"], "source"),
    **dict.fromkeys(["note", "comment", "comments"], "notes"),
    "processor": "cpu",
    "stat": "statistic",
    "units": "unit",
    "minimum": "min",
    "maximum": "max",
}
# Only these say how the file writes numbers: a compiler's 12.2 has a point in every country.
FIGURES = {"cycles", "kcycles", "mcycles", "ns", "us", "ms", "value", "n", "mhz"}
FIGURES |= {"min", "median", "mean", "max", "sd", "ci_low", "ci_high"}

Required = Sequence[str | tuple[str, ...]]  # of a tuple, any one will do


def column_name(title: str) -> str:
    name = re.sub(r"[\W_]+", "_", title.casefold()).strip("_")
    return ALIASES.get(name, name)


def holds_figures(column: str) -> bool:
    return column in FIGURES or "_cycles_" in column


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def unguarded(cell: str) -> str:
    """Without the apostrophe, or the ="...", that keeps a spreadsheet from evaluating it."""
    text = cell.strip().strip("\ufeff\u200b")
    return re.sub(r"""^'(?=\s*[-=+@\d])|^="(.*)"$""", r"\1", text)


@dataclass
class Sheet:
    path: Path
    delimiter: str
    decimal: str | None
    columns: list[str]
    rows: list["SheetRow"] = field(default_factory=list)
    _settled: dict[tuple[str, str], str | None] = field(default_factory=dict)

    def _numerals(self, column: str) -> list[Numeral]:
        return [Numeral.of(row.text(column)) for row in self.rows]

    def _settle(self, column: str, mark: str) -> str | None:
        own = self._numerals(column)
        others = (x for name in filter(holds_figures, self.columns) for x in self._numerals(name))
        proven = {x.proves for x in own if x.proves} or {x.proves for x in others if x.proves}
        if proven:
            return proven.pop() if len(proven) == 1 else None
        if (self.delimiter, mark) == (",", "."):
            return mark
        bare = [x.text for x in own if x.text.isdecimal()]
        signs_of_grouping = [
            column == "n" or "cycles" in column.split("_"),  # these are usually whole
            bool(bare) and max(map(len, bare)) <= 3,  # as 523 is, beside 1,044
            (self.delimiter == ";") == (mark == "."),  # semicolons go with decimal commas
        ]
        return OTHER_MARK[mark] if sum(signs_of_grouping) >= 2 else None

    def decimal_mark(self, column: str, mark: str) -> str | None:
        """For a number such as 1,044, whose only mark is `mark`. None if the file does not tell."""
        if (column, mark) not in self._settled:
            self._settled[column, mark] = self.decimal or self._settle(column, mark)
        return self._settled[column, mark]


@dataclass(frozen=True)
class SheetRow:
    sheet: Sheet = field(repr=False)
    line: int  # as a spreadsheet numbers it
    cells: Mapping[str, str]  # by lower-case column name

    @property
    def where(self) -> str:
        return f"{self.sheet.path}, row {self.line}"

    def error(self, column: str, problem: str) -> InputError:
        if column not in self.sheet.columns:
            return InputError(f"{self.where}: {problem}")
        cell = f"{column_letters(self.sheet.columns.index(column))}{self.line}"
        return InputError(f"{self.where}, column {column} (cell {cell}): {problem}")

    def has(self, column: str) -> bool:
        """False for an absent column, an empty cell, a dash or n/a."""
        return self.text(column).casefold() not in NO_FIGURE

    def text(self, column: str, required: bool = False) -> str:
        if not (text := self.cells.get(column, "")) and required:
            raise self.error(column, f"the {column} is missing")
        return text

    def number(self, column: str) -> float:
        numeral = Numeral.of(text := self.text(column, required=True))
        if not numeral.readings:
            raise self.error(column, f"'{text[:40]}' is not a number")
        mark = numeral.proves or "."
        if numeral.is_ambiguous:
            mark = self.sheet.decimal_mark(column, "," if "," in text else ".") or ""
        if not mark:
            small, large = sorted(numeral.readings.values())
            raise self.error(
                column,
                f"'{text}' is ambiguous: it may be {large:.0f} or {small:.3f}, and the rest of "
                f"the file does not tell. Write {large:.0f} or {small:.4f}.",
            )
        if abs(value := numeral.readings[mark]) > LARGEST:
            raise self.error(column, f"'{text[:40]}' is too large")
        return value


def split_rows(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ([unguarded(cell) for cell in cells] for cells in reader)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not CSV: {error}") from None


def find_header(path: Path, text: str, required: Required) -> tuple[str, int, list[str]]:
    """The delimiter, and the number and names of the first row that has the required columns."""
    wanted = [(need,) if isinstance(need, str) else need for need in required]
    fewest = wanted
    for delimiter in (d for d in DELIMITERS if d in text or d == ","):
        for line, cells in enumerate(islice(split_rows(path, text, delimiter), HEADER_WITHIN), 1):
            names = list(map(column_name, cells))
            if not (missing := [need for need in wanted if not {*need} & {*names}]):
                return delimiter, line, names
            fewest = min(fewest, missing, key=len)
    needs = "; ".join(" or ".join(need) for need in fewest)
    problem = "found no header row with the columns" if fewest == wanted else "the header lacks"
    raise InputError(f"{path}: {problem}: {needs}")


def require_fit(row: SheetRow, cells: list[str]) -> None:
    """A comma in an unquoted number shifts the cells after it."""
    width = len(row.sheet.columns)
    spilled = any(
        a in FIGURES and b not in FIGURES and re.fullmatch(r"\d+(\.\d+)?", row.text(b))
        for a, b in pairwise(row.sheet.columns)
    )
    if any(cells[width:]) or (len(cells) > width and spilled):
        raise InputError(
            f"{row.where}: it has {len(cells)} cells, and the header has {width}. Put quotes "
            f"around a number or text that holds '{row.sheet.delimiter}'."
        )
    for a, b in pairwise(row.sheet.columns) if row.sheet.delimiter == "," else ():
        rest = r"0\d\d(\.\d+)?" if b in FIGURES or not b else r"\d{3}(\.\d+)?"
        if (
            a in FIGURES
            and re.fullmatch(r"\d{1,3}", row.text(a))
            and re.fullmatch(rest, row.text(b))
        ):
            joined = f"{row.text(a)},{row.text(b)}"
            raise row.error(
                a, f"'{joined}' seems to be one number in two cells. Put quotes around it."
            )


def read_sheet(
    path: Path, required: Required, decimal: str | None = None, until: re.Pattern[str] | None = None
) -> list[SheetRow]:
    """The rows under the header; there is at least one. `decimal` settles numbers like 1,044.

    They end at a row whose first cell matches `until`.
    """
    text = read_text(path, MAX_MEGABYTES)
    delimiter, header, names = find_header(path, text, required)
    for name in (name for name in FIGURES | {"scheme", "variant", "op"} if names.count(name) > 1):
        raise InputError(f"{path}, row {header}: more than one column means {name}")
    sheet = Sheet(path, delimiter, decimal, names)
    for line, cells in islice(enumerate(split_rows(path, text, delimiter), 1), header, None):
        filled = [cell for cell in cells if cell]
        if not filled or cells[0].startswith("#") or list(map(column_name, cells)) == names:
            continue
        if until and until.fullmatch(filled[0]):
            break
        if len(filled) == 1 < len(required):
            say(f"{path}, row {line}: left out, as it has only one cell: {filled[0][:60]}")
            continue
        padded = cells + [""] * len(names)
        row = SheetRow(sheet, line, {n: c for n, c in zip(names, padded, strict=False) if n})
        require_fit(row, cells)
        sheet.rows.append(row)
    if not sheet.rows:
        raise InputError(f"{path}: there are no rows under the header")
    return sheet.rows
