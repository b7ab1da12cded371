"""The commands that read result files: `table` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pqcycles.cli import options
from pqcycles.errors import InputError
from pqcycles.progress import say
from pqcycles.render.formats import Format, emit

if TYPE_CHECKING:
    from pqcycles.results.schema import Run


def show(runs: list["Run"], form: Format, layout: str | None = None) -> None:
    from pqcycles.render.runs import caveats, records
    from pqcycles.render.tables import table_of

    emit(form, records(runs), [table_of(run, layout) for run in runs])
    if form in (Format.csv, Format.json):
        for note in (note for run in runs for note in caveats(run)):
            say(note)


@click.command()
@click.argument("results", nargs=-1, required=True, type=options.PATH)
@options.layout
@options.form
def table(results: tuple[Path, ...], layout: str | None, form: Format) -> None:
    """Print saved runs, from files or folders."""
    from pqcycles.results import store

    show([store.load(path) for path in store.result_files(results)], form, layout)


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@click.option("--out", default="site", type=options.PATH, metavar="DIR", help="Default: site.")
def report(results: tuple[Path, ...], out: Path) -> int:
    """Write an HTML page from saved runs.

    RESULTS are files or folders, by default ./results. The page is DIR/index.html.
    """
    from pqcycles.results import store

    if not results and not store.DEFAULT_FOLDER.is_dir():
        raise InputError("there is no folder ./results yet. 'pqcycles bench' makes one.")
    runs, refused = [], []
    for path in store.result_files(results or [store.DEFAULT_FOLDER]):
        try:
            runs.append(store.load(path))
        except InputError as error:
            refused.append(str(error))
    if not runs:
        raise InputError("\n".join(refused))
    for reason in refused:
        say(f"Left out {reason}")

    from pqcycles.render.report import write_report

    say(f"Wrote {write_report(runs, out)}")
    return int(bool(refused))
