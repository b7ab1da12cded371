"""Printing a table for people, or its flat records for scripts."""

import re
import textwrap
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest

from pqcycles.progress import printable
from pqcycles.render.latex import as_latex as as_latex

Record = dict[str, str | int | float | bool | None]


class Format(StrEnum):
    text = "text"
    md = "md"
    latex = "latex"
    csv = "csv"
    json = "json"


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    cells: list[list[str]]
    title: str = ""
    notes: list[str] = field(default_factory=list)
    breaks: frozenset[int] = frozenset()  # the rows that start a new group
    paragraph: str = ""  # running text that goes with it


def plain_table(records: list[Record], notes: list[str] | None = None) -> Table:
    """The records as they are."""
    names = list(records[0]) if records else []
    columns = [Column(name, type(records[0][name]) in (int, float)) for name in names]
    cells = [
        ["" if record[name] is None else str(record[name]) for name in names] for record in records
    ]
    return Table(columns, cells, notes=notes or [])


def as_text(table: Table) -> str:
    """Padded here, since importing a table library would take a third of `list`'s time.

    Nothing wraps: a figure that is cut or folded is worse than a long line.
    """

    def lines(cells: list[str], at_bottom: bool = False) -> list[tuple[str, ...]]:
        step = -1 if at_bottom else 1
        parts = (printable(cell).split("\n")[::step] for cell in cells)
        return list(zip_longest(*parts, fillvalue=""))[::step]

    head = lines([column.title for column in table.columns], at_bottom=True)
    gap = [("",) * len(table.columns)]
    rows = (gap * (i in table.breaks) + lines(row) for i, row in enumerate(table.cells))
    body = [line for row in rows for line in row]
    widths = [max(map(len, column)) for column in zip(*head, *body, strict=True)]
    rule = tuple("-" * min(width, 40) for width in widths)
    grid = "\n".join(
        "  ".join(
            cell.rjust(width) if column.numeric else cell.ljust(width)
            for cell, width, column in zip(line, widths, table.columns, strict=True)
        ).rstrip()
        for line in [*head, rule, *body]
    )
    parts = [table.title, grid, "\n".join(table.notes), textwrap.fill(table.paragraph, 100)]
    return printable("\n\n".join(filter(None, parts)))


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*\[\]<>|~#$!&]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(text))
    return escaped.replace("\n", "<br>")


def as_markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(markdown_text(cell) for cell in cells) + " |"

    header = line([column.title.replace("\n", " ").strip() for column in table.columns])
    rule = "|" + "|".join("---:" if column.numeric else "---" for column in table.columns) + "|"
    body = "\n".join([header, rule, *map(line, table.cells)])
    title = table.title and f"**{markdown_text(table.title.strip())}**"
    notes = "\n".join(f"- {markdown_text(note)}" for note in table.notes)
    return "\n\n".join(filter(None, [title, body, notes, markdown_text(table.paragraph)]))


def csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # or a spreadsheet would run it as a formula
    return value


def as_csv(records: list[Record]) -> str:
    import csv
    import io

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(records[:1])
    writer.writerows(map(csv_cell, record.values()) for record in records)
    return text.getvalue().removesuffix("\n")


def emit(form: Format, records: list[Record], tables: list[Table]) -> None:
    if form is Format.json:
        import json

        print(json.dumps(records, indent=2, allow_nan=False))
    elif form is Format.csv:
        print(as_csv(records))
    elif form is Format.latex:
        print(as_latex(*tables))
    else:
        print("\n\n".join(map(as_markdown if form is Format.md else as_text, tables)))
