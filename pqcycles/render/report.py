"""The HTML report: one page that needs nothing from outside."""

from dataclasses import dataclass
from pathlib import Path

import jinja2

from pqcycles import paths
from pqcycles.errors import InputError
from pqcycles.files import write_atomically
from pqcycles.render.formats import Table
from pqcycles.render.plots import cost_plot, size_plot
from pqcycles.render.tables import table_of
from pqcycles.results.schema import Run

SIGNATURE = b'<meta name="generator" content="pqcycles">'


@dataclass(frozen=True)
class Section:
    run: Run
    table: Table
    plot: str | None

    @property
    def timed(self) -> list[tuple[str, str]]:
        """An op whose meaning differs between schemes is given for each."""
        schemes: dict[tuple[str, str], dict[str, None]] = {}
        for row in self.run.rows:
            schemes.setdefault((row.op, row.timed), {})[row.scheme] = None
        ops = [op for op, _ in schemes]
        return [
            (op if ops.count(op) == 1 else f"{op} of {', '.join(names)}", timed)
            for (op, timed), names in schemes.items()
        ]


def current_runs(runs: list[Run]) -> list[Run]:
    """Rankings first, and newest first, without runs whose every row a newer one repeats."""
    seen: set[tuple[object, ...]] = set()
    current = []
    for run in sorted(runs, key=lambda run: run.created, reverse=True):
        settings = run.settings
        flags = frozenset((build.variant, build.compiler, *build.flags) for build in run.builds)
        setup = settings.layout, settings.unit, settings.message_bytes, settings.fixed_input, flags
        rows = {(setup, row.scheme, row.variant, row.op) for row in run.rows}
        if not rows <= seen:
            current.append(run)
        seen |= rows
    return sorted(current, key=lambda run: run.settings.layout != "ranking")


def plot_of(run: Run) -> str | None:
    return size_plot(run) if run.settings.layout == "sizes" else cost_plot(run)


def render(runs: list[Run]) -> str:
    devices: dict[str, list[Section]] = {}
    for name in sorted({run.device.name for run in runs}):
        own = current_runs([run for run in runs if run.device.name == name])
        devices[name] = [Section(run, table_of(run), plot_of(run)) for run in own]
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(paths.DATA / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("index.html").render(devices=devices)


def write_report(runs: list[Run], folder: Path) -> Path:
    page = folder / "index.html"
    if page.is_file() and SIGNATURE not in page.read_bytes():
        raise InputError(f"{page} exists and is not a pqcycles report: choose another --out")
    write_atomically(page, render(runs).encode(errors="replace"))
    return page
